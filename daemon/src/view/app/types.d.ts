// The messages of the view's WebSocket. A binary message is a picture, as `session_socket.rs` describes it.

/** What the daemon sends, as `{topic, data}`. */
interface Topics {
  heartbeat: null;
  /** An input that asked to be acknowledged has reached the daemon. */
  arrived: null;
  ended: Ending;
  sessions: ListedSession[];
  session: SessionSummary;
  page: PageOverview;
  /** The entries that are new or have changed. */
  timeline: TimelineEntry[];
  prompt: OpenPrompt | null;
  hover: Hover | null;
  copied: string;
  notice: string;
}

/** What the viewer sends. */
type Outgoing =
  | { type: 'alive' | 'drawn' | 'take_over' }
  | { type: 'visible'; visible: boolean }
  | { type: 'hand_back'; note: string }
  | { type: 'navigate'; to: Destination }
  | { type: 'input'; input: Input; acknowledge?: boolean };

type Ending = 'session_ended' | 'link_ended' | 'too_many_viewers';

interface ListedSession {
  id: number;
  name: string;
  backend: string | null;
  url: string | null;
  title: string;
  state: 'person' | 'awaiting' | 'working' | 'idle';
  reason: string | null;
  hasPicture: boolean;
}

interface SessionSummary {
  name: string;
  backend: string | null;
  canBeShown: boolean;
  /** The link covers all sessions. */
  hasList: boolean;
  controller: 'agent' | 'you' | 'other';
  reason: string | null;
}

interface PageOverview {
  tabs: { number: number; url: string; title: string; isCurrent: boolean }[];
  canGoBack: boolean;
  canGoForward: boolean;
  isLoading: boolean;
  hasCrashed: boolean;
  wasScripted: boolean;
  dialog: PageDialog | null;
}

interface PageDialog {
  id: string;
  type: 'alert' | 'confirm' | 'prompt' | 'beforeunload';
  message: string;
  default_prompt?: string;
}

interface TimelineEntry {
  id: number;
  at: number;
  action: string;
  detail: string;
  outcome: string;
  error: string;
  tookMs: number | null;
}

type OpenPrompt =
  | { kind: 'files'; id: number; takesSeveral: boolean }
  | { kind: 'picker'; id: number; description: Picker };

type Picker =
  | { label: string; options: PickerOption[] }
  | { label: string; input: { type: string; value: string; min: string; max: string; step: string } };

interface PickerOption {
  label: string;
  group: string;
  isSelected: boolean;
  isDisabled: boolean;
}

/** What is under the pointer. */
interface Hover {
  cursor: string;
  takesText: boolean;
  isPassword: boolean;
  takesDrags: boolean;
  /** The report is about the field that has just got the focus instead. */
  hasNewFocus: boolean;
}

type Destination =
  | { name: 'open'; url: string }
  | { name: 'back' | 'forward' | 'reload' }
  | { name: 'switch_tab' | 'close_tab'; tab: number };

type Input =
  | { kind: 'pointer'; tab: number; event: { action: PointerAction; at: Point; modifiers: number } }
  | { kind: 'keyboard'; tab: number; event: KeyAction }
  | { kind: 'paste'; tab: number; text: string }
  | { kind: 'release' }
  | { kind: 'answer_dialog'; id: string; accept: boolean; text: string }
  | { kind: 'pick'; id: number; value: string | null }
  | { kind: 'choose_files'; id: number; files: { name: string; type: string; base64: string }[] };

type PointerAction =
  | { name: 'move' }
  | { name: 'down'; right: boolean; count: number }
  | { name: 'up'; count: number }
  | { name: 'wheel'; dx: number; dy: number };

type KeyAction = ({ name: 'down' | 'up' } & Key) | { name: 'text' | 'compose' | 'commit'; text: string };

interface Key {
  key: string;
  code: string;
  keyCode: number;
  location?: number;
  modifiers?: number;
  repeat?: boolean;
}

interface Point {
  x: number;
  y: number;
}
