// Shapes that the page scripts share with each other and with the daemon.

interface Point {
  x: number;
  y: number;
}

/**
 * Why an action cannot go ahead. `code` is a failure code, and `detail` is the error text after the ref, such as "is
 * disabled".
 */
interface Obstacle {
  obstacle: { code: string; detail: string };
}

/** Which part of a field new text takes the place of. */
type Edit = 'replace' | 'append' | 'insert' | { phrase: string };

/** The accessibility data that Chromium reports for a custom element that uses ElementInternals. */
interface Internals {
  role: string;
  name: string;
  states: string[];
}

/** A node of the snapshot tree. A node with no role only separates its text from the surrounding text. */
interface TreeNode {
  role: string;
  name: string;
  element: Element;
  parent: TreeNode | null;
  children: (TreeNode | string)[];
  /** Whether the node gets a ref in the snapshot. */
  actionable: boolean;
  states: string[];
  value: string;
}

/** A snapshot line: depth, role, name, element id or 0, states, text, child frame id, and unclipped value. */
type Row = [number, string, string, number, string[], string, string, string];
