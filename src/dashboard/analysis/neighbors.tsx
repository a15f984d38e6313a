import type { JSX } from 'preact';
import type { TextAnalysis } from '../../gateway/routes/schemas.ts';
import { whole } from '../language/numbers.ts';
import { languageOf, rich, t } from '../language/translate.tsx';
import { DocumentLink, Provenance, termLink } from '../parts/documents.tsx';
import { Bar, Card, Empty } from '../parts/layout.tsx';
import { linkTo } from '../state/router.ts';

const SHOWN_TERMS = 7;

type Neighbor = TextAnalysis['neighbors'][number];

/** The listed terms and the rest add up to the cosine. */
function SharedTerms({ neighbor, largest }: { neighbor: Neighbor; largest: number }): JSX.Element {
  const { score, sharedCount } = neighbor;
  const shared = neighbor.shared.slice(0, SHOWN_TERMS);
  const rest = shared.reduce((left, { contribution }) => left - contribution, score);
  return (
    <ul class="shared">
      {shared.map(({ term, contribution }) => (
        <li key={term}>
          <a href={termLink(term)} lang={languageOf(term)}>
            {term}
          </a>
          <Bar share={contribution / largest} />
          <span class="number">{contribution.toFixed(3)}</span>
        </li>
      ))}
      {sharedCount > shared.length && (
        <li class="rest">
          <span>{t('and {n} more', { n: whole(sharedCount - shared.length) })}</span>
          <span class="number">{rest.toFixed(3)}</span>
        </li>
      )}
    </ul>
  );
}

/** With the document's own `id`, each neighbour can be compared with it. */
export function Neighbors({
  analysis: { neighbors, duplicateOf },
  id,
}: {
  analysis: TextAnalysis;
  id?: string;
}): JSX.Element {
  const largest = Math.max(...neighbors.map(({ shared }) => shared[0]?.contribution ?? 0));
  return (
    <Card title={t('Neighbours')} aside={neighbors.length > 0 && t('The shared terms add up to the cosine')}>
      {neighbors.length === 0 && (
        <Empty title={t('No neighbours')}>
          <p>{rich('No recent document is close enough. A lower `--min-score` finds looser matches.')}</p>
        </Empty>
      )}
      <ol class="rows neighbors">
        {neighbors.map((neighbor) => (
          <li key={neighbor.id}>
            <span class="cosine">{neighbor.score.toFixed(3)}</span>
            <div>
              <DocumentLink {...neighbor} />
              <span class="meta">
                {neighbor.id === duplicateOf && <span class="badge warn">{t('Near copy')}</span>}
                <Provenance {...neighbor} />
                {id !== undefined && (
                  <a href={linkTo('compare', { by: 'documents', a: id, b: neighbor.id })}>{t('Compare')}</a>
                )}
              </span>
              <SharedTerms neighbor={neighbor} largest={largest} />
            </div>
          </li>
        ))}
      </ol>
    </Card>
  );
}
