// Shapes that the page scripts share with each other and with the daemon.

interface Point {
  x: number;
  y: number;
}

/** Why an action cannot go ahead. `code` is a failure code; `detail` completes "@e3 …". */
interface Obstacle {
  obstacle: { code: string; detail: string };
}

/** What Chromium says of a custom element that declares its role through ElementInternals. */
interface Internals {
  role: string;
  name: string;
  states: string[];
}

/** A node of the tree. One with no role only sets its text apart from the text around it. */
interface TreeNode {
  role: string;
  name: string;
  element: Element;
  parent: TreeNode | null;
  children: (TreeNode | string)[];
  /** It gets a ref. */
  actionable: boolean;
  states: string[];
  value: string;
}

/** A snapshot line: depth, role, name, element id or 0, states, text, a child frame's id, and a value before clipping. */
type Row = [number, string, string, number, string[], string, string, string];
