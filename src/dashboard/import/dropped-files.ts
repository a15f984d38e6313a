import { useEffect, useState } from 'preact/hooks';
import type { Account, UploadQuery } from '../../gateway/routes/upload-schemas.ts';
import { go, linkTo } from '../state/router.ts';

/** How to read one file, as the routes take it. An empty column means none. */
export type Choices = Readonly<UploadQuery>;

export interface DroppedFile {
  readonly key: number;
  readonly file: File;
  readonly choices: Choices;
  /** Once it has been imported. */
  readonly account?: Account;
}

export interface DroppedFiles {
  /** The latest first. */
  readonly list: readonly DroppedFile[];
  readonly isDragging: boolean;
  add(files: Iterable<File>): void;
  update(key: number, change: Partial<DroppedFile>): void;
  remove(key: number): void;
}

let lastKey = 0;

/** Takes files that are dropped anywhere on the page, and keeps them while the user looks at other views. */
export function useDroppedFiles(): DroppedFiles {
  const [list, setList] = useState<DroppedFile[]>([]);
  const [isDragging, setDragging] = useState(false);
  const add = (files: Iterable<File>): void => {
    const added = Array.from(files, (file) => ({ key: ++lastKey, file, choices: {} }));
    setList((before) => [...added, ...before]);
  };
  useEffect(() => {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
      if (event.type !== 'drop') return;
      go(linkTo('import'));
      add(event.dataTransfer.files);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag);
  }, []);
  return {
    list,
    isDragging,
    add,
    update: (key, change) =>
      setList((before) => before.map((each) => (each.key === key ? { ...each, ...change } : each))),
    remove: (key) => setList((before) => before.filter((each) => each.key !== key)),
  };
}
