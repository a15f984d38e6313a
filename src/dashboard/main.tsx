import 'uplot/dist/uPlot.min.css';
import './styles/base.css';
import './styles/frame.css';
import './styles/parts.css';
import './styles/fields.css';
import './styles/lists.css';
import './styles/charts.css';
import './styles/analysis.css';
import './styles/views.css';
import { type JSX, render } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Stats } from '../monitoring/stats.ts';
import { RuleView } from './alerts/rule.tsx';
import { AlertsView } from './alerts/rules.tsx';
import { CompareView } from './compare/compare.tsx';
import { MENU, menuLink, SCOPED_VIEWS } from './frame/menu.ts';
import { useShortcut } from './frame/shortcuts.ts';
import { Sidebar } from './frame/sidebar.tsx';
import { StatusBanner } from './frame/status.tsx';
import { TopBar } from './frame/top-bar.tsx';
import { type DroppedFiles, useDroppedFiles } from './import/dropped-files.ts';
import { ImportView } from './import/import.tsx';
import { setStreamZone } from './language/times.ts';
import { chooseLanguage, type Language, language, rich, t } from './language/translate.tsx';
import { Card, Empty } from './parts/layout.tsx';
import { TokenForm } from './parts/writing.tsx';
import { type Resource, useApi } from './state/resource.ts';
import { address, go, linkTo, useAddress } from './state/router.ts';
import { noteScope } from './state/scope.ts';
import { AnalyzeView } from './views/analyze.tsx';
import { DeadLettersView } from './views/dead-letters.tsx';
import { DocumentView } from './views/document.tsx';
import { FeedView } from './views/feed.tsx';
import { KeywordsView } from './views/keywords.tsx';
import { Overview } from './views/overview.tsx';
import { SearchView } from './views/search.tsx';
import { StorylineView } from './views/storyline.tsx';
import { StorylinesView } from './views/storylines.tsx';
import { SystemView } from './views/system.tsx';
import { TermView } from './views/term.tsx';
import { TrendsView } from './views/trends.tsx';

function View({ stats, dropped }: { stats: Resource<Stats>; dropped: DroppedFiles }): JSX.Element {
  const { view, subject } = address();
  if (view === '') return <Overview stats={stats.data} />;
  if (view === 'storylines') return subject ? <StorylineView key={subject} id={subject} /> : <StorylinesView />;
  if (view === 'trends') return <TrendsView />;
  if (view === 'keywords') return <KeywordsView />;
  if (view === 'feed') return <FeedView />;
  if (view === 'search') return <SearchView />;
  if (view === 'alerts') return subject ? <RuleView key={subject} name={subject} /> : <AlertsView />;
  if (view === 'compare') return <CompareView />;
  if (view === 'analyze') return <AnalyzeView />;
  if (view === 'import') return <ImportView dropped={dropped} />;
  if (view === 'system') return <SystemView stats={stats.data} />;
  if (view === 'dead-letters') return <DeadLettersView />;
  if (view === 'documents' && subject) return <DocumentView key={subject} id={subject} />;
  if (view === 'terms' && subject) return <TermView term={subject} />;
  return (
    <Empty title={t('There is no such view')}>
      <a href={linkTo('')}>{t('Go to the overview')}</a>
    </Empty>
  );
}

function SignIn(): JSX.Element {
  return (
    <div class="sign-in">
      <Card title={t('This dashboard needs a token')}>
        <div class="card-body">
          <p class="note">{rich("Enter the gateway's `--read-token`. It is kept until you close this tab.")}</p>
          <TokenForm right="read" onSaved={() => location.reload()} />
        </div>
      </Card>
    </div>
  );
}

function App(): JSX.Element {
  const shown = useAddress();
  const stats = useApi<Stats>('stats', { everyMs: 1000 });
  const dropped = useDroppedFiles();
  const [, setLanguage] = useState(language);
  const [isMenuOpen, setMenuOpen] = useState(false);
  useEffect(() => setMenuOpen(false), [shown]);
  useShortcut((key) => {
    const item = MENU.flat()[Number(key) - 1];
    if (item) go(menuLink(item.view));
    if (key === '/') document.getElementById('search')?.focus();
    return item !== undefined || key === '/';
  });
  const switchLanguage = (next: Language): void => {
    chooseLanguage(next);
    setLanguage(next);
  };

  if (stats.data) setStreamZone(stats.data.timeZone);
  if (SCOPED_VIEWS.includes(shown.view) && !shown.subject) noteScope();
  const isLocked = stats.error?.status === 401;
  const isStale = !isLocked && (stats.error !== undefined || stats.data?.state === 'stalled');
  // Times cannot be shown before the stream's zone is known.
  const isConnecting = !stats.data && !stats.error;
  return (
    <div class={`frame ${isLocked ? 'locked' : ''} ${isMenuOpen ? 'menu-open' : ''}`}>
      <button type="button" class="skip" onClick={() => document.querySelector('main')?.focus()}>
        {t('Skip to the content')}
      </button>
      <TopBar
        {...{ stats, isLocked, isMenuOpen }}
        onMenu={() => setMenuOpen(!isMenuOpen)}
        onLanguage={switchLanguage}
      />
      {!isLocked && <Sidebar stats={stats.data} />}
      <div class="content">
        {!isLocked && <StatusBanner stats={stats} />}
        <main tabIndex={-1} class={isStale ? 'stale' : undefined}>
          {isLocked ? <SignIn /> : !isConnecting && <View stats={stats} dropped={dropped} />}
        </main>
      </div>
      {dropped.isDragging && <div class="drop-veil">{t('Drop to see a preview')}</div>}
    </div>
  );
}

render(<App />, document.body.appendChild(document.createElement('div')));
