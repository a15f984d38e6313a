import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { MAX_BODY_BYTES } from '../gateway/http/protocol.ts';
import type { Account } from '../gateway/routes/upload-schemas.ts';
import { asRequestError, type RequestError, request } from './api.ts';
import { count } from './format.ts';
import { Card, Problem, TokenForm } from './parts.tsx';
import { linkTo, withQuery } from './router.ts';

const LIMIT = `${MAX_BODY_BYTES / 2 ** 20} MiB`;
const ENCODINGS = ['utf-8', 'cp949', 'utf-16', 'windows-1252'];

interface Upload {
  readonly file: File;
  readonly result?: Account;
  readonly error?: RequestError;
}

export interface Uploads {
  readonly list: readonly Upload[];
  readonly isDragging: boolean;
  readonly encoding: string;
  setEncoding(encoding: string): void;
  send(files: Iterable<File>): Promise<void>;
}

async function upload(file: File, encoding: string): Promise<Upload> {
  try {
    const path = withQuery('documents', { name: file.name, partial: 'true', encoding });
    return { file, result: await (await request(path, { method: 'POST', body: file }, 'write')).json() };
  } catch (error) {
    return { file, error: asRequestError(error) };
  }
}

/** Takes files that are dropped anywhere on the page. */
export function useUploads(): Uploads {
  const [list, setList] = useState<Upload[]>([]);
  const [isDragging, setDragging] = useState(false);
  const [encoding, setEncoding] = useState(ENCODINGS[0]);
  const send = async (given: Iterable<File>): Promise<void> => {
    const files = [...given];
    setList((before) => [...files.map((file) => ({ file })), ...before.filter(({ file }) => !files.includes(file))]);
    for (const file of files) {
      const done = await upload(file, encoding);
      setList((before) => before.map((each) => (each.file === file ? done : each)));
    }
  };
  useEffect(() => {
    const listening = new AbortController();
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setDragging(event.type === 'dragover' || (event.type === 'dragleave' && event.relatedTarget !== null));
      if (event.type !== 'drop') return;
      location.hash = linkTo('analyze');
      void send(event.dataTransfer.files);
    };
    for (const type of ['dragover', 'dragleave', 'drop'] as const)
      addEventListener(type, onDrag, { signal: listening.signal });
    return () => listening.abort();
  }, [encoding]);
  return { list, isDragging, encoding, setEncoding, send };
}

function Outcome({ result, error }: Upload): JSX.Element {
  if (error) return <Problem>{error.message}</Problem>;
  if (!result) return <p class="note">Sending…</p>;
  return (
    <>
      <p role="status">
        Stored {count(result.accepted, 'document')}. <a href={linkTo('feed')}>See the feed</a>
      </p>
      {result.rejected > 0 && (
        <Problem>{[`${count(result.rejected, 'record')} could not be read.`, ...result.errors].join('\n')}</Problem>
      )}
    </>
  );
}

export function FileDrop({ uploads: { list, encoding, setEncoding, send } }: { uploads: Uploads }): JSX.Element {
  const locked = list.filter(({ error }) => error?.status === 401).map(({ file }) => file);
  const choose = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    void send(input.files ?? []);
    input.value = '';
  };
  return (
    <Card
      title="Add files"
      aside={
        <select
          aria-label="Encoding"
          value={encoding}
          onChange={({ currentTarget }) => setEncoding(currentTarget.value)}
        >
          {ENCODINGS.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      }
    >
      <div class="card-body">
        <label class="drop-zone">
          <input type="file" multiple onChange={choose} />
          <strong>Drop files anywhere, or choose them</strong>
          <span class="note">JSON Lines, JSON, CSV or text, up to {LIMIT} each. These are counted.</span>
        </label>
        {locked.length > 0 && <TokenForm right="write" onSaved={() => send(locked)} />}
      </div>
      <ul class="rows uploads">
        {list.map((each, i) => (
          <li key={list.length - i}>
            <strong>{each.file.name}</strong>
            <Outcome {...each} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
