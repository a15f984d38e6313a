import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { DocumentDetail } from '../../gateway/routes/schemas.ts';
import type { StorylineList } from '../../gateway/routes/storyline-schemas.ts';
import { Analysis } from '../analysis/analysis.tsx';
import { count } from '../language/numbers.ts';
import { rich, t } from '../language/translate.tsx';
import { Provenance } from '../parts/documents.tsx';
import { EmptyCard, Heading, Loaded } from '../parts/layout.tsx';
import { useWriting } from '../parts/writing.tsx';
import { pathOf } from '../state/api.ts';
import { useApi } from '../state/resource.ts';
import { linkTo, subjectLink, withQuery } from '../state/router.ts';

const POLL_MS = 2000;

function StorylineLink({ id }: { id: string }): JSX.Element | null {
  const [storyline] =
    useApi<StorylineList>(withQuery('storylines', { document: id }), { everyMs: 5 * POLL_MS }).data?.storylines ?? [];
  if (!storyline || storyline.size < 2) return null;
  return (
    <a class="badge" href={subjectLink('storylines', storyline.id)}>
      {t('In a storyline of {documents}', { documents: count(storyline.size, 'document') })}
    </a>
  );
}

function Details({ detail }: { detail: DocumentDetail }): JSX.Element {
  const { id, text, duplicateOf } = detail;
  const title = detail.title?.trim();
  const writing = useWriting();
  const [isDeleted, setDeleted] = useState(false);
  const isDeleting = writing.isBusy || isDeleted;
  const remove = (): void => {
    if (!confirm(t('Delete this document, with all its earlier versions? This cannot be undone.'))) return;
    writing.send(pathOf('documents', 'id', id), { method: 'DELETE' }, () => setDeleted(true));
  };
  const note = (
    <span class="meta">
      <Provenance {...detail} />
      {title && <code>{id}</code>}
      <StorylineLink id={id} />
      {duplicateOf !== null && (
        <a class="badge warn" href={subjectLink('documents', duplicateOf)}>
          {t('Near copy of {id}', { id: duplicateOf })}
        </a>
      )}
    </span>
  );
  return (
    <>
      <Heading title={title || id} note={note}>
        <a class="button" href={linkTo('compare', { by: 'documents', a: id })}>
          {t('Compare with…')}
        </a>
        <button type="button" class="danger" onClick={remove} disabled={isDeleting}>
          {isDeleting ? t('Deleting…') : t('Delete')}
        </button>
      </Heading>
      {writing.failure && <div class="failure">{writing.failure}</div>}
      <Analysis analysis={detail} received={[title, text].filter(Boolean).join('\n')} id={id} />
    </>
  );
}

export function DocumentView({ id }: { id: string }): JSX.Element {
  const detail = useApi<DocumentDetail>(pathOf('documents', 'id', id), { everyMs: POLL_MS });
  if (detail.error?.status !== 404) return <Loaded of={detail}>{(data) => <Details detail={data} />}</Loaded>;
  return (
    <>
      <Heading title={id} />
      <EmptyCard title={t('This is not among the recent documents')}>
        <p>{rich('It was deleted, has yet to arrive, or is older than the last `--window` documents.')}</p>
        <a href={linkTo('feed')}>{t('Open the feed')}</a>
      </EmptyCard>
    </>
  );
}
