import type { JSX } from 'preact';
import type { KeywordList } from '../../gateway/routes/search/schemas.ts';
import { count, whole } from '../language/numbers.ts';
import { languageOf, t } from '../language/translate.tsx';
import { DocumentLink, termLink } from '../parts/documents.tsx';
import { Bar, Card, Caveat, Heading } from '../parts/layout.tsx';
import { type ListOptions, Rows, useList } from '../parts/paged-list.tsx';
import { NoneInScope, Scoped } from '../parts/scope-bar.tsx';
import type { Scope } from '../state/scope.ts';

export function KeywordCard({ scope, title, ...options }: { scope: Scope; title: string } & ListOptions): JSX.Element {
  const list = useList<KeywordList>('keywords', scope.selection, options);
  const isShort = options.wholeAt !== undefined;
  const most = Math.max(...(list.data?.keywords.map(({ score }) => score) ?? []));
  return (
    <Card
      title={title}
      aside={list.data && t('By score, in {documents}', { documents: count(list.data.documents, 'document') })}
    >
      <Caveat>{list.data?.partial}</Caveat>
      <Rows
        list={list}
        noun="keyword"
        class={isShort ? 'ranking' : 'ranking wide'}
        empty={() => <NoneInScope scope={scope} title={t('No keyword here')} />}
      >
        {({ keywords }, before) =>
          keywords.map(({ term, score, documents, example }, i) => (
            <li key={term}>
              {!isShort && <span class="rank">{before + i + 1}</span>}
              <a href={termLink(term, { document: example.id })} lang={languageOf(term)}>
                {term}
              </a>
              <Bar share={score / most} />
              <span class="number">
                {documents === 1 ? t('{n} doc', { n: 1 }) : t('{n} docs', { n: whole(documents) })}
              </span>
              {!isShort && <DocumentLink {...example} />}
            </li>
          ))
        }
      </Rows>
    </Card>
  );
}

export function KeywordsView(): JSX.Element {
  return (
    <>
      <Heading title={t('Keywords')} note={t('What the documents of a period are about, each with an example.')} />
      <Scoped>
        {(scope) => <KeywordCard scope={scope} title={t('The strongest first')} size={30} everyMs={5000} />}
      </Scoped>
    </>
  );
}
