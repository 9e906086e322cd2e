// One session: who has control, and the parts that show and drive its page.
import { byId, setHeading, setText, showMain, toast } from './dom.js';
import { InputSender } from './input.js';
import { Keyboard, TOUCH_SCREEN } from './keyboard.js';
import { followMouse } from './mouse.js';
import { Prompts } from './prompts.js';
import { Screen } from './screen.js';
import { showTimeline } from './timeline.js';
import { Toolbar } from './toolbar.js';
import { followTouch } from './touch.js';

/** For each state: its label, its heading, and the text that is shown if the agent gave no reason. */
const STATES = {
  idle: ['Watching', 'The agent is in control', 'Take over to use the page yourself. The agent waits meanwhile.'],
  awaiting: ['Needs you', 'The agent asks for your help', ''],
  you: ['You have control', 'You are in control', 'The agent cannot see the page until you hand back.'],
  person: ['Taken over', 'Someone else is in control', 'They are using this session in another window.'],
};
const SCRIPT_WARNING = 'The agent has run a script in this page, which could read what you type.';

/** @param {import('./connection.js').Connection} connection */
export function showSession(connection) {
  const screen = new Screen(connection);
  const input = new InputSender(connection, screen);
  const [toolbar, prompts] = [new Toolbar(connection), new Prompts(connection)];
  const keyboard = new Keyboard(connection, input, prompts);
  followMouse(screen, input, keyboard);
  followTouch(connection, screen, input, keyboard);
  showTimeline(connection);

  /** @type {PageOverview | null} */
  let page = null;
  const showPage = () => {
    if (!page) return;
    toolbar.show(page, input.hasControl);
    prompts.showDialog(input.hasControl ? page.dialog : null);
    const warning = warningFor(page, input.hasControl);
    setText(byId('warning'), warning);
    byId('warning').hidden = !warning;
    screen.explainAbsence(page.tabs.length === 0 ? 'The session has no open tab.' : null);
  };
  connection.on('page', (overview) => ((page = overview), showPage()));
  connection.on('notice', toast);
  connection.on('session', (session) => {
    const [hadControl, hasControl] = [input.hasControl, session.controller === 'you'];
    input.hasControl = hasControl;
    showMain('session');
    showControl(session);
    screen.canvas.classList.toggle('controlled', hasControl);
    keyboard.enable(hasControl);
    if (!session.canBeShown) screen.explainAbsence(whyNotShown(session));
    if (hasControl && !hadControl) keyboard.focus(false);
    if (hadControl && !hasControl) afterControl(session);
    showPage();
  });

  let hasHandedBack = false;
  byId('take-over').addEventListener('click', () => connection.send({ type: 'take_over' }));
  // With a mouse, the keys should go on reaching the page after a click on the browser's own buttons.
  byId('browser').addEventListener('click', ({ target, detail }) => {
    const isButton = target instanceof Element && target.closest('#tabs button, #toolbar button');
    if (isButton && detail > 0 && input.hasControl) keyboard.focus(false);
  });
  // A page may open one dialog after another, which would keep the person from the usual button.
  byId('prompt-hand-back').addEventListener('click', () => byId('hand-back', HTMLFormElement).requestSubmit());
  byId('hand-back').addEventListener('submit', (event) => {
    event.preventDefault();
    hasHandedBack = connection.send({ type: 'hand_back', note: byId('note', HTMLInputElement).value });
  });

  /** @param {SessionSummary} session */
  function afterControl({ controller }) {
    if (hasHandedBack) byId('note', HTMLInputElement).value = '';
    const lapse =
      controller === 'other' ? 'Someone else has taken over.' : 'You were idle, so the agent has control again.';
    toast(hasHandedBack ? 'The agent has control again. You can close this page.' : lapse);
    hasHandedBack = false;
    screen.canvas.style.cursor = '';
    byId('take-over').focus();
  }
}

/** @param {SessionSummary} session */
function showControl({ name, controller, reason, hasList, canBeShown }) {
  const withAgent = reason === null ? 'idle' : 'awaiting';
  const state = controller === 'agent' ? withAgent : controller === 'you' ? 'you' : 'person';
  const [label, title, text] = STATES[state];
  setHeading(name, state === 'awaiting');
  setText(byId('state'), label);
  setText(byId('control-title'), title);
  setText(byId('control-text'), reason ?? text);
  byId('state').dataset.state = byId('control').dataset.state = state;
  byId('state').hidden = false;
  byId('take-over').hidden = state === 'you';
  byId('take-over', HTMLButtonElement).disabled = !canBeShown;
  byId('hand-back').hidden = state !== 'you';
  byId('all-sessions').hidden = !hasList;
  byId('all-sessions', HTMLAnchorElement).href = `./${location.hash}`;
  const howToDrive = TOUCH_SCREEN.matches
    ? 'Pinch to zoom. Hold a moment to drag.'
    : 'Your keys go to the page. Shift+Escape leaves it for Hand back, and F6 for what follows.';
  setText(byId('hint'), state === 'you' ? howToDrive : 'You are watching. Your input does not reach the page.');
}

/** @param {SessionSummary} session */
function whyNotShown({ backend }) {
  return backend ? `The ${backend} backend has no live picture.` : 'The session has no page yet.';
}

/**
 * @param {PageOverview} page
 * @param {boolean} hasControl
 */
function warningFor({ hasCrashed, dialog, wasScripted }, hasControl) {
  if (hasCrashed) return 'The page or its browser has crashed. Where it can, it comes back with its next use.';
  if (dialog && !hasControl) return `The page shows a dialog: “${dialog.message}”`;
  return wasScripted && hasControl ? SCRIPT_WARNING : '';
}
