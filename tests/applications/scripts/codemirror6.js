import { python } from '@codemirror/lang-python';
import { EditorView, basicSetup } from 'codemirror';

const looks = [EditorView.contentAttributes.of({ 'aria-label': 'Code' }), EditorView.theme({ '&': { height: '300px' } })];
const view = new EditorView({ doc: 'old = 1', extensions: [basicSetup, python(), looks], parent: document.body });
window.model = () => view.state.doc.toString();
window.selected = () => view.state.sliceDoc(view.state.selection.main.from, view.state.selection.main.to);
