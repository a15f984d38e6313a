import { REMOVED } from './removed.ts';
import { sign } from './sign.ts';

const hasReference = sign('<', /<(?:[@#!:]|[a-z]+:|\/[\w -]+:)/);
/** Slack's link or channel, of which a reader sees the label. */
const LABELLED = /<(?:(?:https?|mailto|tel):[^\s<>|]*|#[A-Z\d]+)\|([^<>\n]*)>/g;
const REFERENCE = new RegExp(
  `<(?:${[
    // Slack: a user or a channel, then everyone, a team or a date.
    String.raw`[@#][A-Z][A-Z\d]{2,20}(?:\|[^<>\n]*)?`,
    String.raw`!(?:here|channel|everyone|(?:subteam|date)\^[^<>\n|]*)(?:\|[^<>\n]*)?`,
    // Discord: a user, a role or a channel, then an emoji, a time and a command.
    String.raw`(?:@[!&]?|#)\d{3,20}`,
    String.raw`a?:\w{1,64}:\d{1,20}`,
    String.raw`t:-?\d{1,13}(?::[a-zA-Z])?`,
    String.raw`/[\w -]{1,64}:\d{5,20}`,
  ].join('|')})>`,
  'g',
);
const EVERYONE = /(?<![\w.])@(?:here|channel|everyone)(?![\w-]|\.\w)/g;
const RETWEET = /\bRT(?= @\w)/g;
const hasRetweet = sign('@', /(?<=RT )@/);
const hasEmoji = sign(':', /:[a-z\d가-힣+-][\w가-힣+-]{0,63}:/);
const hasEveryone = sign('@', /@(?:here|channel|everyone)/);
const EMOJI_NAME = String.raw`(?:[a-z][a-z\d_+-]{0,63}|\d[a-z_][a-z\d_]{0,62}|[+-]1|100)`;
/** Colons also part times, addresses and C++ names, so an emoji stands apart, unless its name has an underscore. */
const EMOJI = new RegExp(
  [
    String.raw`(?<![\w:])(?::${EMOJI_NAME}:){1,30}(?![\w:]|//)`,
    String.raw`(?<!:):[a-z]{1,20}_[a-z_]{1,40}:(?![\w:])`,
    String.raw`(?<!\S):[가-힣][가-힣\w]{0,30}:(?!\S)`,
  ].join('|'),
  'g',
);
const hasSender = sign(':', /:\d\d(?:\] |, [^\n]{1,30} : )/);
/** KakaoTalk starts each message with its sender and time: in one way on a computer, and in another on a phone. */
const SENDER = new RegExp(
  [
    String.raw`^\[[^[\]\n]{1,30}\] \[오[전후] \d\d?:\d\d\] `,
    String.raw`^\d{4}[년.] \d\d?[월.] \d\d?[일.] (?:오[전후] )?\d\d?:\d\d, [^\n<]{1,30}? : (?=\S)`,
  ].join('|'),
  'gm',
);

/** Mentions, links, emoji and senders, as the APIs and exports of Slack, Discord, KakaoTalk and X write them. */
export function withoutChatMarkup(given: string): string {
  let text = hasSender(given) ? given.replace(SENDER, '') : given;
  if (hasReference(text)) text = text.replace(LABELLED, '[$1]').replace(REFERENCE, REMOVED);
  if (hasEveryone(text)) text = text.replace(EVERYONE, REMOVED);
  if (hasRetweet(text)) text = text.replace(RETWEET, REMOVED);
  return hasEmoji(text) ? text.replace(EMOJI, REMOVED) : text;
}
