// Real rich-text editors and input masks. `models()` gives what each library believes it holds.
import { registerRichText } from '@lexical/rich-text';
import IMask from 'imask';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';
import Quill from 'quill';

function add(tag, attributes) {
  return document.body.appendChild(Object.assign(document.createElement(tag), attributes));
}

const quill = new Quill(add('div'));
quill.root.ariaLabel = 'Quill';
quill.setText('Old words\nand more');

const lexical = createEditor({ onError: (error) => window.report(error) });
lexical.setRootElement(add('div', { contentEditable: 'true', role: 'textbox', ariaLabel: 'Lexical' }));
registerRichText(lexical);
lexical.update(() => $getRoot().append($createParagraphNode().append($createTextNode('Old words'))));

const phone = IMask(add('input', { ariaLabel: 'Phone', value: '1112223333' }), { mask: '(000) 000-0000', lazy: false });
const price = IMask(add('input', { ariaLabel: 'Price' }), { mask: Number, radix: '.', thousandsSeparator: ',' });

window.models = () => ({
  quill: quill.getText().trim(),
  lexical: lexical.getEditorState().read(() => $getRoot().getTextContent()),
  phone: phone.unmaskedValue,
  price: price.typedValue,
});
