import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { StorylinePage } from '../../gateway/routes/storyline-schemas.ts';
import { BarChart } from '../charts/bar-chart.tsx';
import { count, whole } from '../language/numbers.ts';
import { between, span } from '../language/times.ts';
import { languageOf, rich, t } from '../language/translate.tsx';
import { DocumentRow, Keywords } from '../parts/documents.tsx';
import { Bar, Card, Caveat, EmptyCard, Heading, Loaded } from '../parts/layout.tsx';
import { Rows, useList } from '../parts/paged-list.tsx';
import { pathOf } from '../state/api.ts';
import { useApi } from '../state/resource.ts';
import { address, changed, subjectLink, withQuery } from '../state/router.ts';
import { scopedLink } from '../state/scope.ts';
import { stepsOf } from './storylines.tsx';

const POLL_MS = 3000;
const COPIES_AT_ONCE = 50;
const SHOWN_SOURCES = 8;

/** `path` asks for the copies of one document. Each "more" adds the page after this one. */
function CopyPage({ path, after }: { path: string; after?: string }): JSX.Element {
  const [wantsMore, setWantsMore] = useState(false);
  return (
    <Loaded of={useApi<StorylinePage>(withQuery(path, { limit: COPIES_AT_ONCE, after }), { everyMs: POLL_MS })}>
      {({ documents, next }) => (
        <>
          <ol class="documents">
            {documents.map((document) => (
              <DocumentRow key={document.id} document={document} />
            ))}
          </ol>
          {next && wantsMore && <CopyPage path={path} after={next} />}
          {next && !wantsMore && (
            <button type="button" onClick={() => setWantsMore(true)}>
              {t('Show more')}
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}

function Copies({ path, copies }: { path: string; copies: number }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="copies" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{count(copies, 'copy')}</summary>
      {isOpen && <CopyPage path={path} />}
    </details>
  );
}

function Sources({ sources, size }: StorylinePage): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const unnamed = size - sources.reduce((sum, { documents }) => sum + documents, 0);
  return (
    <Card title={t('Sources')} aside={count(sources.length, 'source')}>
      <div class="card-body">
        <ol class="ranking">
          {sources.slice(0, showsAll ? undefined : SHOWN_SOURCES).map(({ group, documents }) => (
            <li key={group}>
              <a href={changed({ group })} lang={languageOf(group)}>
                {group}
              </a>
              <Bar share={documents / sources[0].documents} />
              <span class="number">{whole(documents)}</span>
            </li>
          ))}
        </ol>
        {!showsAll && sources.length > SHOWN_SOURCES && (
          <button type="button" onClick={() => setShowsAll(true)}>
            {t('Show more')}
          </button>
        )}
        {unnamed > 0 && (
          <p class="note">{t('With no group: {documents}', { documents: count(unnamed, 'document') })}</p>
        )}
      </div>
    </Card>
  );
}

export function StorylineView({ id }: { id: string }): JSX.Element {
  const { from, to, group } = address().parameters;
  const path = withQuery(pathOf('storylines', 'id', id), { from, to, group });
  const list = useList<StorylinePage>(path, { fold: 'true' }, { size: 30, everyMs: POLL_MS });
  const isPart = Boolean(from || to || group);
  const wholeLink = <a href={subjectLink('storylines', id)}>{t('Show the whole storyline')}</a>;
  const all = useApi<StorylinePage>(isPart ? withQuery(pathOf('storylines', 'id', id), { limit: 1 }) : undefined, {
    everyMs: POLL_MS,
  }).data;
  if (list.error?.status === 404) {
    return (
      <>
        <Heading title={t('Storyline')} />
        <EmptyCard title={t('This storyline is not here')}>
          <p>{t('Its documents were deleted, are too old, or lie outside the period and the group.')}</p>
          {all ? wholeLink : <a href={scopedLink('storylines')}>{t('See all storylines')}</a>}
        </EmptyCard>
      </>
    );
  }
  return (
    <Loaded of={list}>
      {(storyline) => {
        const { title, size, keywords, documents } = storyline;
        return (
          <>
            <Heading
              title={title || id}
              note={[t('Storyline'), count(size, 'document'), between(storyline), group].filter(Boolean).join(' · ')}
            />
            <Caveat>
              {all &&
                all.size > size &&
                rich('This is only the part in the chosen period and group. The whole has {total}. {link}', {
                  total: count(all.size, 'document'),
                  link: wholeLink,
                })}
            </Caveat>
            <div class="columns">
              <div class="stack">
                <Card title={t('Size over time')}>
                  <div class="card-body">
                    <BarChart
                      bars={stepsOf(storyline)}
                      label={t('Size over time')}
                      describe={(step) => [
                        span(step),
                        t('{n} new, {total} by then', { n: whole(step.count), total: count(step.size, 'document') }),
                      ]}
                    />
                  </div>
                </Card>
                <Card title={t('Documents')} aside={t('The earliest first, with copies folded')}>
                  <Rows list={list} noun="story" class="documents folded" empty={() => null}>
                    {() =>
                      documents.map((document) => (
                        <DocumentRow key={document.id} document={document}>
                          {document.copies ? (
                            <Copies path={withQuery(path, { copiesOf: document.id })} copies={document.copies} />
                          ) : null}
                        </DocumentRow>
                      ))
                    }
                  </Rows>
                </Card>
              </div>
              <div class="stack">
                {keywords.length > 0 && (
                  <Card title={t('Keywords')}>
                    <div class="card-body">
                      <Keywords terms={keywords} document={documents[0]?.id ?? id} />
                    </div>
                  </Card>
                )}
                <Sources {...storyline} />
              </div>
            </div>
          </>
        );
      }}
    </Loaded>
  );
}
