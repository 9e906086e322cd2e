"use strict";var bundle=(()=>{var __defProp=Object.defineProperty;var __getOwnPropDesc=Object.getOwnPropertyDescriptor;var __getOwnPropNames=Object.getOwnPropertyNames;var __hasOwnProp=Object.prototype.hasOwnProperty;var __export=(target,all)=>{for(var name2 in all)__defProp(target,name2,{get:all[name2],enumerable:true})};var __copyProps=(to,from,except,desc)=>{if(from&&typeof from===
"object"||typeof from==="function"){for(let key of __getOwnPropNames(from))if(!__hasOwnProp.call(to,key)&&key!==except)__defProp(to,key,{get:()=>from[key],enumerable:!(desc=
__getOwnPropDesc(from,key))||desc.enumerable})}return to};var __toCommonJS=mod=>__copyProps(__defProp({},"__esModule",{value:true}),mod);var api_exports={};__export(api_exports,{entry:()=>entry});var{getComputedStyle,Element,NodeList,ShadowRoot,SVGElement,Text,HTMLAnchorElement,HTMLAreaElement,HTMLBodyElement,HTMLButtonElement,HTMLDetailsElement,HTMLElement,
HTMLFormElement,HTMLHtmlElement,HTMLImageElement,HTMLInputElement,HTMLMeterElement,HTMLOListElement,HTMLOptGroupElement,HTMLOptionElement,HTMLProgressElement,HTMLSelectElement,
HTMLSlotElement,HTMLTableCellElement,HTMLTextAreaElement}=window;var name="";function setChannel(channel){name=channel}function asRemainder(text){return`${name}${text}${name}`}function tellHooks(topic,detail=""){return!dispatchEvent(
new CustomEvent(`${name}:${topic}`,{detail,cancelable:true}))}function askHooks(topic,receive){const type=`${name}:${topic}-answer`;const listener=event=>{if(event instanceof
CustomEvent)receive(event.composedPath()[0],event.detail)};addEventListener(type,listener,true);tellHooks(topic);removeEventListener(type,listener,true)}function listenToHooks(topic,answer,signal){
const listener=event=>{if(event instanceof CustomEvent&&!answer(event.detail))event.preventDefault()};addEventListener(`${name}:${topic}`,listener,{signal})}function reportToDaemon(payload){
Reflect.get(globalThis,name)?.(payload)}var MAX_REMAINDER=1024;var THROUGH_PROTOTYPE={get(form,key){const member=Reflect.get(HTMLFormElement.prototype,key,form);return typeof member==="function"?member.
bind(form):member}};function unclobbered(node){return node instanceof HTMLFormElement?new Proxy(node,THROUGH_PROTOTYPE):node}function uncurried(prototype,name2){
const member=Object.getOwnPropertyDescriptor(prototype,name2);return Function.prototype.call.bind(member?.get??member?.value)}var tagOf=uncurried(Element.prototype,
"localName");var attribute=uncurried(Element.prototype,"getAttribute");var hasAttributes=uncurried(Element.prototype,"hasAttributes");var matches=uncurried(Element.
prototype,"matches");var openShadowOf=uncurried(Element.prototype,"shadowRoot");var firstElementIn=uncurried(Element.prototype,"firstElementChild");var firstChildOf=uncurried(
Node.prototype,"firstChild");var nextSiblingOf=uncurried(Node.prototype,"nextSibling");var textContentOf=uncurried(Node.prototype,"textContent");var boxOf=element=>unclobbered(
element).getBoundingClientRect();var isRendered=(element,options)=>unclobbered(element).checkVisibility(options);var isVisible=element=>isRendered(element,{visibilityProperty:true});
var closest=(element,selector)=>unclobbered(element).closest(selector);var queryIn=(element,selector)=>[...unclobbered(element).querySelectorAll(selector)];var scrollIntoView=(element,options)=>unclobbered(
element).scrollIntoView(options);var animationsOf=element=>unclobbered(element).getAnimations();var isOutOfFlow=element=>/absolute|fixed/.test(getComputedStyle(
element).position);var isConnected=node=>unclobbered(node).isConnected;var rootOf=node=>unclobbered(node).getRootNode();var isRootOrBody=element=>element instanceof
HTMLBodyElement?element===document.body:element instanceof HTMLHtmlElement&&element===document.documentElement;var closedRoots=new WeakMap;function shadowOf(element){
return openShadowOf(element)??closedRoots.get(element)??null}function childrenOf(element){const children=element instanceof HTMLSlotElement?element.assignedNodes():
[];if(children.length>0)return children;const first=firstChildOf(shadowOf(element)??element);for(let child=first;child;child=nextSiblingOf(child))children.push(
child);return children}function contentsOf(element){const hasElements=firstElementIn(element)||shadowOf(element)||element instanceof HTMLSlotElement;if(hasElements)
return childrenOf(element);const text=textContentOf(element);return text?[text]:[]}function parentOf(element){const parent=unclobbered(element).parentNode;if(parent instanceof
ShadowRoot)return parent.host;if(!(parent instanceof Element))return null;const closedSlots=[...closedRoots.get(parent)?.querySelectorAll("slot")??[]];return unclobbered(
element).assignedSlot??closedSlots.find(slot=>slot.assignedNodes().includes(element))??parent}function ancestorsOf(element){const ancestors=[];for(let step=element;step;step=
parentOf(step))ancestors.push(step);return ancestors}function focusedElement(){let focused=document.activeElement;for(let inner;focused&&(inner=shadowOf(focused)?.
activeElement);)focused=inner;return focused}function elementAt({x,y}){let hit=document.elementFromPoint(x,y);for(let root;hit&&(root=shadowOf(hit));){const scope=root;
let inner=scope.elementFromPoint(x,y);if(inner===hit)inner=scope.elementsFromPoint(x,y).find(element=>rootOf(element)===scope)??null;if(!inner||rootOf(inner)!==
scope)break;hit=inner}return hit}function allRoots(visit2){const roots=[document];for(const root of roots){const elements=root.querySelectorAll("*");for(let index=0,
count=elements.length;index<count;index++){const shadow=shadowOf(elements[index]);if(shadow)roots.push(shadow);visit2?.(elements[index])}}hadShadowRoots=roots.length>
1;return roots}var hadShadowRoots=true;function queryAll(selector){return(hadShadowRoots?allRoots():[document]).flatMap(root=>[...root.querySelectorAll(selector)])}
function contains(outer,inner){return ancestorsOf(inner).includes(outer)}function referencedBy(element,name2){const ids=attribute(element,name2)?.split(/\s+/)??
[];return ids.flatMap(id=>rootOf(element).getElementById(id)??[])}function textNodesIn(root){const walker=document.createTreeWalker(root,NodeFilter.SHOW_TEXT);const nodes=[];
while(walker.nextNode())nodes.push(walker.currentNode);return nodes}function shownText(element){return collapseWhitespace(element instanceof HTMLElement?unclobbered(
element).innerText:element.textContent)}function collapseWhitespace(text){return text.replace(/\s+/g," ").trim()}function clip(text,limit){if(text.length<=limit)
return text;const kept=clipPlainly(text,limit).slice(0,-1);return`${kept}${asRemainder(text.slice(kept.length,kept.length+MAX_REMAINDER))}`}function clipPlainly(text,limit){
return text.length>limit?`${text.slice(0,limit).replace(/[\ud800-\udbff]$/,"")}\u2026`:text}var SHADOW_HOST=/-|^(?:article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;var MAX_CUSTOM_ELEMENTS=300;var MAX_GUESSED_NODES=5e3;var frameIds=new WeakMap;
var internals=new WeakMap;var elementsByDevToolsKey=new Map;var documentKey=0;function registerNodes(keys,...nodes){nodes.forEach((node,index)=>{const key=keys[index];
if(node instanceof ShadowRoot)closedRoots.set(node.host,node);if(node===document)documentKey=key;if(!(node instanceof Element))return;elementsByDevToolsKey.set(
key,new WeakRef(node));if(typeof key==="string")frameIds.set(node,key)})}function registeredElement(key){const element=registeredEvenIfDetached(key);return element&&
isConnected(element)?element:null}function registeredEvenIfDetached(key){return elementsByDevToolsKey.get(key)?.deref()}function loadLazyFrame(id){const frame=registeredElement(
id);if(!(frame instanceof HTMLIFrameElement)||frame.loading!=="lazy"||!frame.src||!isRendered(frame)){return false}frame.loading="eager";return true}var clickListenerTargets=new WeakSet;
var rootListens=false;function setClickListeners({nodes:nodeIds,atRoot}){clickListenerTargets=new WeakSet(nodeIds.flatMap(nodeId=>registeredElement(nodeId)??[]));
rootListens=atRoot||nodeIds.includes(Number(documentKey))||hasClickListener(document.body)}function guessClickListeners(){const nodes=[];let atRoot=false;askHooks(
"listeners",(node,kind)=>kind==="root"?atRoot=true:nodes.push(node));nodes.splice(MAX_GUESSED_NODES);clickListenerTargets=new WeakSet(nodes.filter(node=>node instanceof
Element));rootListens=atRoot||nodes.includes(document)||hasClickListener(document.body);return[atRoot,...nodes]}function hasClickListener(element){return clickListenerTargets.
has(element)}function countSearchableNodes(isRecount){const inDocument='count(/*/descendant::text()[contains(., "<")]) + count(/*/descendant::comment()[contains\
(., "<")])';let count=document.getElementsByTagName("*").length+document.evaluate(inDocument,document).numberValue;const shadowRoots=isRecount||hadShadowRoots?allRoots().
slice(1):[];for(const root of shadowRoots){count+=root.querySelectorAll("*").length;const texts=document.createTreeWalker(root,NodeFilter.SHOW_TEXT|NodeFilter.SHOW_COMMENT|
NodeFilter.SHOW_CDATA_SECTION);while(texts.nextNode())if(texts.currentNode.nodeValue?.includes("<"))count++}return count}function possibleShadowHosts(){const hosts=[];
allRoots(element=>{if(SHADOW_HOST.test(tagOf(element))&&!shadowOf(element))hosts.push(element)});return hosts}var pendingCandidates=[];function internalsCandidates(){
pendingCandidates=[];allRoots(element=>{const isCandidate=tagOf(element).includes("-")&&!attribute(element,"role")&&isRendered(element);if(isCandidate&&pendingCandidates.
length<MAX_CUSTOM_ELEMENTS)pendingCandidates.push(element)});return pendingCandidates}function setInternals(answers){answers.forEach((answer,index)=>answer?internals.
set(pendingCandidates[index],answer):internals.delete(pendingCandidates[index]));pendingCandidates=[]}var FIELDS="textarea, input:not([type=hidden]), select";var NOT_CONTENT=`textarea, style, button, [role=button], [role=listbox], [role=menu], [role=tooltip], [r\
ole=dialog],
  [role=list], [aria-live]`;var MIN_SURFACE={width:50,height:12};var MAX_SURFACE_DEPTH=4;function editContextOf(element){return element instanceof HTMLElement?Reflect.
get(unclobbered(element),"editContext")??null:null}function surfaceOf(input){const hasContext=editContextOf(input)!==null;if(!hasContext&&!(input instanceof HTMLTextAreaElement&&
input.tabIndex>=0))return null;if(!isVisible(input)||attribute(input,"aria-hidden")==="true")return null;const isLarge=element=>boxOf(element).width>=MIN_SURFACE.
width&&boxOf(element).height>=MIN_SURFACE.height;if(!isConcealed(input))return hasContext?input:null;const surface=ancestorsOf(input).slice(1,1+MAX_SURFACE_DEPTH).
find(isLarge);if(!surface||isRootOrBody(surface)||surface instanceof HTMLFormElement)return null;const isInFlow=field=>ancestorsOf(field).slice(0,ancestorsOf(field).
indexOf(surface)).every(outer=>getComputedStyle(outer).position!=="absolute");return queryIn(surface,FIELDS).some(field=>field!==input&&isVisible(field)&&isInFlow(
field))?null:surface}function isConcealed(input){const{opacity,color,zIndex}=getComputedStyle(input);const{width,height}=boxOf(input);const parent=input.parentElement;
const isClipped=parent!==null&&getComputedStyle(parent).overflowY==="hidden"&&Math.min(boxOf(parent).width,boxOf(parent).height)<=3;const isBehind=Number(zIndex)<
0||color==="rgba(0, 0, 0, 0)"&&height<40;return opacity==="0"||Math.min(width,height)<=3||isClipped||isBehind}function findEditors(){const inputs=new Map;for(const input of queryAll(
"textarea, [role=textbox], canvas, div[tabindex], pre[tabindex]")){const surface=surfaceOf(input);if(surface&&!(inputs.has(surface)&&matches(input,"[readonly]")))
inputs.set(surface,input)}return inputs}function editorKind(field){if(surfaceOf(field)){const names=ancestorsOf(field).slice(0,5).map(outer=>attribute(outer,"cl\
ass"));return/terminal|\b[xh]term\b/i.test([attribute(field,"aria-label"),...names].join(" "))?"terminal":"code"}if(!(field instanceof HTMLElement)||!field.isContentEditable)
return null;const{whiteSpaceCollapse,fontFamily}=getComputedStyle(field);const isMonospace=/mono|courier|consolas|menlo/i.test(fontFamily);const refusesCorrections=!field.
spellcheck&&attribute(field,"autocorrect")==="off";return whiteSpaceCollapse!=="collapse"&&(isMonospace||refusesCorrections)?"code":null}function drawnText(field){
const surface=surfaceOf(field);if(surface)return linesOn(surface)||(editContextOf(field)?.text??"");const lines=editorKind(field)?[...field.childNodes]:[];const hasLineElements=lines.
length>0&&lines.every(line=>line instanceof HTMLDivElement);return hasLineElements?lines.map(line=>line.textContent).join("\n"):null}function linesOn(surface){const range=new Range;
const pieces=textNodesIn(surface).flatMap(node=>{const parent=node.parentElement;const widget2=closest(parent,NOT_CONTENT);if(widget2&&widget2!==surface&&surface.
contains(widget2)||!isVisible(parent))return[];if(/^\s*\d+\s*$/.test(node.data)&&isInGutter(parent,surface))return[];range.selectNode(node);const box=range.getClientRects()[0];
return box&&box.height>0?[{text:node.data,box,lineHeight:getComputedStyle(parent).lineHeight}]:[]});const middleOf=({top:top2,height})=>top2+height/2;const isSameLine=(a,b)=>Math.
abs(middleOf(a)-middleOf(b))<Math.min(a.height,b.height)/2;pieces.sort((a,b)=>isSameLine(a.box,b.box)?a.box.left-b.box.left:a.box.top-b.box.top);let text="";pieces.
forEach(({text:piece,box,lineHeight},index)=>{const before2=pieces[index-1];if(before2&&!isSameLine(before2.box,box)){const lines=Math.round((middleOf(box)-middleOf(
before2.box))/(parseFloat(lineHeight)||box.height));text+="\n".repeat(before2.text.includes("\n")?0:Math.min(Math.max(lines,1),20))}text+=piece});return text.replaceAll(
"\xA0"," ").replace(/[\u200b\u200c]/g,"").replace(/ +$/gm,"").trimEnd()}function isInGutter(element,surface){const{cursor}=getComputedStyle(element);return cursor===
"default"&&getComputedStyle(surface).cursor!=="default"}function setOf(words){return new Set(words.trim().split(/\s+/))}var CONTROL_ROLES=setOf(`button checkbox combobox link listbox menuitem menuitemcheckbox menuite\
mradio option
  radio searchbox slider spinbutton switch tab textbox treeitem`);var STRUCTURE_ROLES=setOf(`alert alertdialog application article banner blockquote cell column\
header complementary
  contentinfo deletion dialog feed form grid gridcell group heading img list listitem log main menu menubar meter
  navigation progressbar radiogroup region row rowheader search status table tablist tabpanel timer toolbar tooltip
  tree treegrid`);var OMITTED_ROLES=setOf(`caption code definition document emphasis figure generic insertion marquee math note
  paragraph rowgroup scrollbar separator strong subscript superscript term time`);var SUBMENU_ITEM=":is([role=menu], [role=menubar]) > [aria-haspopup]";var ALIASES=new Map(
Object.entries({image:"img","doc-backlink":"link","doc-biblioref":"link","doc-glossref":"link","doc-noteref":"link"}));var ROLES_BY_TAG=new Map(Object.entries({
article:"article",aside:"complementary",blockquote:"blockquote",button:"button",canvas:"canvas",del:"deletion",dialog:"dialog",embed:"iframe",fieldset:"group",form:"\
form",frame:"iframe",h1:"heading",h2:"heading",h3:"heading",h4:"heading",h5:"heading",h6:"heading",iframe:"iframe",li:"listitem",main:"main",menu:"list",meter:"\
meter",nav:"navigation",ol:"list",optgroup:"group",option:"option",output:"status",progress:"progressbar",s:"deletion",search:"search",section:"region",strike:"\
deletion",table:"table",textarea:"textbox",ul:"list",img:"img",video:"video",audio:"audio"}));var ROLES_BY_INPUT_TYPE=new Map(Object.entries({button:"button",checkbox:"\
checkbox",file:"button",image:"button",number:"spinbutton",radio:"radio",range:"slider",reset:"button",search:"searchbox",submit:"button"}));function roleOf(element){
const declared=attribute(element,"role")??internals.get(element)?.role;for(const word of declared?declared.toLowerCase().split(/\s+/):[]){const role=ALIASES.get(
word)??word;if(CONTROL_ROLES.has(role)||STRUCTURE_ROLES.has(role))return role;if(role==="none"||role==="presentation"||OMITTED_ROLES.has(role)){if(matches(element,
SUBMENU_ITEM))return"menuitem";const implied=implicitRole(element);return CONTROL_ROLES.has(implied)||implied==="iframe"?implied:""}}return implicitRole(element)}
function implicitRole(element){const tag=tagOf(element);switch(tag){case"a":case"area":if(matches(element,":any-link"))return"link";break;case"input":if(!(element instanceof
HTMLInputElement))break;if(element.list&&/^(?:text|search|email|tel|url|number)$/.test(element.type))return"combobox";return ROLES_BY_INPUT_TYPE.get(element.type)??
"textbox";case"select":return element instanceof HTMLSelectElement&&(element.multiple||element.size>1)?"listbox":"combobox";case"summary":return matches(element,
"details > summary:first-of-type")?"button":"";case"header":case"footer":if(ancestorsOf(element).some(outer=>matches(outer,"article, aside, main, nav, section")))
return"";return tag==="header"?"banner":"contentinfo";case"tr":return matches(element,":is([role=none], [role=presentation]) > * > tr")?"":"row";case"td":case"t\
h":return cellRole(element,tag);case"li":if(attribute(element,"aria-haspopup")!==null&&matches(element,SUBMENU_ITEM))return"menuitem";break;case"svg":return matches(
element,"[aria-label], :has(> title)")?"img":""}return isEditingHost(element)?"textbox":ROLES_BY_TAG.get(tag)??""}function cellRole(cell,tag){const row=parentOf(
cell);if(!row||roleOf(row)!=="row")return"";if(tag==="td")return"cell";return matches(cell,"[scope=row], :not([scope=col]):has(~ td)")?"rowheader":"columnheader"}
function isEditingHost(element){if(attribute(element,"contenteditable")===null)return tagOf(element)==="body"&&document.designMode==="on";const parent=parentOf(
element);return matches(element,":read-write")&&!(parent&&matches(parent,":read-write")&&document.designMode!=="on")}var MAX_VALUE=200;var MAX_VALUE_IN_NAME=1500;var MAX_SEARCHED_VALUE=1e5;var MASK="\u2022\u2022\u2022\u2022\u2022\u2022";var CHECKABLE=setOf("checkbox radio swit\
ch menuitemcheckbox menuitemradio option treeitem");var SPECIAL_TYPES=setOf("color date datetime-local file month password time week");var VALUELESS_TYPES=setOf(
"button checkbox image radio reset submit");function statesOf(element,role){const aria=name2=>attribute(element,`aria-${name2}`)?.toLowerCase();const checked=CHECKABLE.
has(role)?checkedState(element):null;const expanded=tagOf(element)==="summary"?String(matches(element,"[open] > *")):aria("expanded");const states=[];if(element instanceof
HTMLInputElement&&SPECIAL_TYPES.has(element.type))states.push(`type=${element.type}`);if(role==="textbox"&&isMultiline(element)){states.push(editorKind(element)===
"terminal"?"terminal":"multiline")}if(checked)states.push(checked==="mixed"?"checked=mixed":"checked");if(aria("pressed")==="true")states.push("pressed");if(element instanceof
HTMLOptionElement?element.selected:aria("selected")==="true")states.push("selected");if(expanded==="true"||expanded==="false")states.push(expanded==="true"?"exp\
anded":"collapsed");if(isDisabled(element))states.push("disabled");if(role!=="link"){if(isReadOnly(element))states.push("readonly");if(matches(element,":require\
d")||aria("required")==="true")states.push("required");if(matches(element,":user-invalid")||(aria("invalid")??"false")!=="false")states.push("invalid")}if(matches(
element,":focus")&&focusedElement()===element)states.push("focused");const declared=internals.get(element)?.states;return declared?[...new Set([...declared,...states])]:
states}function isMultiline(field){if(field instanceof HTMLInputElement)return false;const declared=attribute(field,"aria-multiline");return declared?declared===
"true":field instanceof HTMLTextAreaElement||matches(field,":read-write")}function checkedState(element){if(element instanceof HTMLInputElement&&(element.type===
"checkbox"||element.type==="radio")){return element.type==="checkbox"&&element.indeterminate?"mixed":element.checked}const declared=attribute(element,"aria-chec\
ked");return declared===null?null:declared==="mixed"?declared:declared==="true"}function isDisabled(element){return matches(element,":disabled, [aria-disabled=t\
rue i], [aria-disabled=true i] *")}function isReadOnly(element){const isField=element instanceof HTMLInputElement||element instanceof HTMLTextAreaElement;return isField&&
element.readOnly||attribute(element,"aria-readonly")==="true"}function isInert(element){const modal=topModal();const ancestors=ancestorsOf(element);return ancestors.
some(outer=>attribute(outer,"inert")!==null)||modal!==null&&!ancestors.includes(modal)}function topModal(){const inFront=[focusedElement(),document.elementFromPoint(
0,0)].flatMap(ancestorsOf);const modal=inFront.find(element=>element instanceof HTMLDialogElement&&element.matches(":modal"));return modal??[...document.getElementsByTagName(
"dialog")].findLast(dialog=>dialog.matches(":modal"))??null}var secretFields=new WeakSet;function markSecret(field){secretFields.add(field);field.style.setProperty(
"-webkit-text-security","disc","important");field.autocomplete="off"}function isSecret(element){if(!(element instanceof HTMLInputElement||element instanceof HTMLTextAreaElement))
return false;if(secretFields.has(element))return true;const isPassword=element.type==="password"||/-password\b/.test(element.autocomplete)&&element.role!=="comb\
obox";return isPassword||/^(?:disc|circle|square)$/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"))}function displayValue(element){const value=valueOf(
element);if(value&&isSecret(element))return MASK;if(value.length>MAX_VALUE&&editorKind(element)==="terminal")return`\u2026${lastLines(value)}`;return value.length>
MAX_VALUE?`${clip(value,MAX_VALUE)} (${[...value].length} characters)`:value}function valueInName(element){return isSecret(element)?displayValue(element):valueOf(
element).slice(0,MAX_VALUE_IN_NAME)}function lastLines(text){const tail=text.slice(-MAX_VALUE-1);return tail.includes("\n")?tail.slice(tail.indexOf("\n")):` (${[
...text].length} characters)`}function unclippedValue({value,element}){return value.length>MAX_VALUE?valueOf(element).slice(0,MAX_SEARCHED_VALUE):""}function valueOf(element){
if(element instanceof HTMLInputElement){if(element.type==="file")return[...element.files??[]].map(file=>file.name).join(", ");if(element.type==="range")return attribute(
element,"aria-valuetext")??element.value;return VALUELESS_TYPES.has(element.type)?"":element.value}if(element instanceof HTMLAnchorElement||element instanceof HTMLButtonElement)
return ariaValueOf(element);const drawn=drawnText(element);if(drawn!==null)return drawn;if(element instanceof HTMLTextAreaElement)return element.value;if(element instanceof
HTMLSelectElement){return[...element.selectedOptions].map(({label})=>collapseWhitespace(label)).join(", ")}if(element instanceof HTMLProgressElement){return element.
position<0?"":`${Math.round(element.position*100)}%`}if(element instanceof HTMLMeterElement)return String(element.value);if(element instanceof HTMLElement&&isEditingHost(
element))return element.innerText.trim();return ariaValueOf(element)}function ariaValueOf(element){return attribute(element,"aria-valuetext")??attribute(element,
"aria-valuenow")??""}var pasteEvent=null;var hasInserted=false;function keyTarget(){const focused=focusedElement();return document.hasFocus()&&focused&&!matches(focused,"iframe, fra\
me, object, embed")?focused:null}function sendClipboardEvent(type,target,formats={}){const clipboardData=transferOf(formats);const event=new ClipboardEvent(type,
{clipboardData,bubbles:true,cancelable:true,composed:true});return target.dispatchEvent(event)?null:clipboardData}function transferOf(formats){const transfer=new DataTransfer;
for(const[format,data]of Object.entries(formats))transfer.setData(format,data);return transfer}function selectedText(){const target=keyTarget();return target&&!isSecret(
target)?getSelection()?.toString()??"":""}function copyFromEditor(){const target=focusedElement();if(!target)return null;const answer=sendClipboardEvent("copy",
target);const isInPage=!answer&&target instanceof HTMLElement&&target.isContentEditable;const given=isInPage?String(getSelection()):answer?.getData("text/plain");
const inField=target instanceof HTMLTextAreaElement&&target.selectionStart<target.selectionEnd?target.value.slice(target.selectionStart,target.selectionEnd):null;
return(given||inField)?.replaceAll("\r\n","\n")??null}function pasteByEvent(formats){const target=keyTarget();return target&&sendClipboardEvent("paste",target,formats)!==
null}function pasteAndInsert(formats){const isHandled=pasteByEvent(formats);const[target,data]=[focusedElement(),formats["text/plain"]?.replaceAll("\r\n","\n")];
if(isHandled!==false||!data||!target?.matches(":read-write"))return isHandled;const dataTransfer=transferOf(formats);const input={inputType:"insertFromPaste",data,
dataTransfer,bubbles:true,composed:true};if(!target.dispatchEvent(new InputEvent("beforeinput",{...input,cancelable:true})))return true;const withhold=event=>event.
stopImmediatePropagation();addEventListener("input",withhold,true);const isInserted=document.execCommand("insertText",false,data);removeEventListener("input",withhold,
true);if(isInserted)target.dispatchEvent(new InputEvent("input",input));return isInserted}function stageClipboard(formats){if(!keyTarget())return null;let isStaged=false;
const write=event=>{event.stopImmediatePropagation();event.preventDefault();event.clipboardData?.clearData();for(const[format,data]of Object.entries(formats))event.
clipboardData?.setData(format,data);isStaged=true};if(!tellHooks("expect-paste",formats["text/plain"]??""))return false;addEventListener("copy",write,true);document.
execCommand("copy");removeEventListener("copy",write,true);[pasteEvent,hasInserted]=[null,false];for(const type of["paste","beforeinput"])addEventListener(type,
onPasteEvent,true);return isStaged}function onPasteEvent(event){if(event.type==="paste")pasteEvent=event;else hasInserted=true}function endPaste(){tellHooks("pa\
ste-done");const isEditable=focusedElement()?.matches(":read-write")??false;return pasteEvent!==null&&!pasteEvent.defaultPrevented&&!hasInserted&&isEditable}var PSEUDO=/(?<!\\)::?(?:before|after)(?![\w-])/g;var MEANINGFUL=/attr\(|"[^"]*[\p{L}\p{N}\p{Sc}%][^"]*"/u;var MAX_SELECTORS=40;var MAX_RESCANNED_RULES=100;var scanned=new WeakMap;
var generatedTextSelector="";function withGeneratedText(walk){const scan={all:["q"],meaningful:[],isWhole:true};for(const sheet of[...document.styleSheets,...document.
adoptedStyleSheets])addSheet(scan,sheet);const generating=new Set;const isValid=selector=>CSS.supports(`selector(:not(${selector}))`);for(const selector of scan.
meaningful){try{for(const element of document.querySelectorAll(selector))generating.add(element)}catch{}}generatedTextSelector=scan.isWhole&&scan.all.length<=MAX_SELECTORS&&
scan.all.every(isValid)?scan.all.join():"";try{walk(generating)}finally{generatedTextSelector=""}}function mayGenerateText(element){if(!generatedTextSelector||matches(
element,generatedTextSelector))return true;const parent=parentOf(element);return rootOf(element)!==document||shadowOf(element)!==null||parent instanceof HTMLSlotElement}
function addSheet(scan,sheet){try{const rules=sheet.cssRules;const isSmall=rules.length<=MAX_RESCANNED_RULES;let own=scanned.get(sheet);if(isSmall||own?.count!==
rules.length){own={all:[],meaningful:[],isWhole:true,count:rules.length};addRules(own,rules);scanned.set(sheet,own)}for(const selector of own.all)scan.all.push(
selector);for(const selector of own.meaningful)scan.meaningful.push(selector);scan.isWhole&&=own.isWhole&&(isSmall||sheet.href!==null);for(const rule of rules){
if(rule instanceof CSSImportRule&&rule.styleSheet)addSheet(scan,rule.styleSheet);else if(!(rule instanceof CSSImportRule||rule instanceof CSSLayerStatementRule))
break}}catch{scan.isWhole=false}}function addRules(scan,rules){for(const rule of rules){if(rule instanceof CSSStyleRule){const{content}=rule.style;if(content)scan.
all.push(rule.selectorText.replace(PSEUDO,":is(*)"));if(MEANINGFUL.test(content))scan.meaningful.push(scan.all[scan.all.length-1]);scan.isWhole&&=rule.cssRules.
length===0}else if(rule instanceof CSSGroupingRule){scan.isWhole&&=!(rule instanceof CSSScopeRule);addRules(scan,rule.cssRules)}}}var NAMED_BY_CONTENT=setOf(`button checkbox link menuitem menuitemcheckbox menuitemradio option radio switch tab
  treeitem`);var NAMED_BY_VALUE=setOf("combobox listbox searchbox slider spinbutton textbox");var NOT_PART_OF_A_NAME=setOf("group menu menubar tree dialog ifram\
e");var CAPTION_TAGS=new Map(Object.entries({fieldset:"legend",table:"caption",svg:"title"}));var NEVER_RENDERED=setOf("script style template head title desc de\
fs metadata symbol clipPath mask");function nameOf(element,role){const context={seen:new Set([element]),referenced:false,includeHidden:false};return collapseWhitespace(
authorName(element,context))||(NAMED_BY_CONTENT.has(role)?collapseWhitespace(contentText(element,getComputedStyle(element),context)):"")||collapseWhitespace(attribute(
element,"title")??"")||placeholderOf(element)}function placeholderOf(element){return collapseWhitespace(attribute(element,"placeholder")??attribute(element,"ari\
a-placeholder")??"")}function describe(element){const role=roleOf(element);const id=attribute(element,"id");const context={seen:new Set([element]),referenced:false,
includeHidden:false};const isField=/^(?:combobox|listbox|textbox)$/.test(role);const text=nameOf(element,role)||(isField?"":collapseWhitespace(contentText(element,
getComputedStyle(element),context)));const kind=role||`<${tagOf(element)}${id?` id=${clip(id,30)}`:""}>`;return text?`${kind} ${JSON.stringify(clip(text,80))}`:
kind}function labelsOf(element){const labels=element instanceof HTMLFormElement||!("labels"in element)?null:element.labels;return labels instanceof NodeList?[...labels]:
[]}function authorName(element,context){const ids=context.referenced?null:attribute(element,"aria-labelledby");return ids&&referencedName(element,ids)||attribute(
element,"aria-label")?.trim()||internals.get(element)?.name||nativeName(element,context)}function referencedName(element,ids){const labellers=ids.split(/\s+/).flatMap(
id=>rootOf(element).getElementById(id)??[]);const parts=labellers.map(labeller=>{if(labeller===element&&NAMED_BY_VALUE.has(roleOf(element)))return attribute(element,
"aria-label")??"";const includeHidden=!isRendered(labeller,{visibilityProperty:true})||attribute(labeller,"aria-hidden")==="true";return textAlternative(labeller,
{seen:new Set(labeller===element?[]:[element]),referenced:true,includeHidden})});const listsItself=labellers.some(labeller=>labeller===element);const distinct=listsItself?
[...new Set(parts.map(collapseWhitespace))]:parts;return distinct.join(" ").trim()}function nativeName(element,context){const labels=labelsOf(element);const labelled=labels.
length>0&&labels.map(label=>textAlternative(label,context)).join(" ").trim();if(labelled)return labelled;if(element instanceof HTMLInputElement){const value=attribute(
element,"value");if(element.type==="image")return element.alt||value||element.title||"Submit";if(element.type==="file")return element.title||(element.multiple?"\
Choose Files":"Choose File");if(element.type==="submit")return value??"Submit";if(element.type==="reset")return value??"Reset";return element.type==="button"?value??
"":""}if(element instanceof HTMLImageElement||element instanceof HTMLAreaElement)return element.alt;if(element instanceof HTMLOptionElement||element instanceof HTMLOptGroupElement)
return element.label;const captionTag=element instanceof SVGElement?"title":CAPTION_TAGS.get(tagOf(element));const caption=captionTag&&childrenOf(element).find(
child=>child instanceof Element&&tagOf(child)===captionTag);if(!(caption instanceof Element))return"";return captionTag==="title"?caption.textContent:textAlternative(
caption,context)}function textAlternative(element,context){if(context.seen.has(element)||NEVER_RENDERED.has(tagOf(element)))return"";context.seen.add(element);const style=getComputedStyle(
element);const{display}=style;if(!context.includeHidden&&(display==="none"||attribute(element,"aria-hidden")==="true"))return"";if(tagOf(element)==="br")return"\
 ";const role=roleOf(element);if(!context.includeHidden&&style.visibility!=="visible")return contentText(element,style,context);const given=NAMED_BY_VALUE.has(role)&&
valueInName(element)||authorName(element,context);if(given)return` ${given} `;const isOpaque=element instanceof HTMLTextAreaElement||NOT_PART_OF_A_NAME.has(role)&&
!context.referenced;const content=isOpaque?"":contentText(element,style,context);const title=role&&!content.trim()&&attribute(element,"alt")!==""?attribute(element,
"title"):null;const isInline=display==="contents"||display==="inline"&&(!context.includeHidden||isRendered(element));const needsSpaces=title||!isInline||CONTROL_ROLES.
has(role)&&role!=="link";return needsSpaces?` ${title??content} `:content}function contentText(element,style,context){const showsText=context.includeHidden||style.
visibility==="visible";const generates=showsText&&mayGenerateText(element);let text=generates?generatedText(element,"::before"):"";for(const child of contentsOf(
element)){if(child instanceof Element)text+=textAlternative(child,context);else if(showsText&&(typeof child==="string"||child instanceof Text)){text+=applyTextTransform(
typeof child==="string"?child:child.data,style.textTransform)}}return generates?text+generatedText(element,"::after"):text}function applyTextTransform(text,transform){
if(transform==="capitalize")return text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu,letter=>letter.toUpperCase());return transform==="uppercase"?text.toUpperCase():transform===
"lowercase"?text.toLowerCase():text}function generatedText(element,pseudo){const style=getComputedStyle(element,pseudo);const{content}=style;if(!content.includes(
'"')||style.display==="none"||style.visibility!=="visible")return"";let parts=[];for(const[token,text2]of content.matchAll(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)"])*\)|"((?:\\.|[^"\\])*)"|\//gs)){
if(token==="/")parts=[];else if(text2)parts.push(text2.replace(/\\[\da-f]{1,6} ?/g," ").replace(/\\(.)/g,"$1"))}const text=parts.join("").replace(/\p{Co}/gu,"");
return style.display==="inline"?text:` ${text} `}var MOTION_PROPERTIES=new RegExp("^(?:transform|translate|scale|rotate|top|left|right|bottom|inset|margin|offsetDistance)|(?:^|min|max)(?:width|height)$","i");var VISIBILITY_PROPERTIES=/^(?:opacity|visibility|display|contentVisibility|gridTemplate)/;
var MAX_AWAITED_ANIMATION_MS=500;var canRunCallbacks=(()=>{let ran=false;const probe=new EventTarget;probe.addEventListener("probe",()=>ran=true);probe.dispatchEvent(
new Event("probe"));return ran&&matchMedia("(scripting: enabled)").matches})();function nextTask(){if(canRunCallbacks)return new Promise(resolve=>setTimeout(resolve))}
function nextFrame(limitMs=100){if(!canRunCallbacks)return;return new Promise(resolve=>{requestAnimationFrame(()=>setTimeout(resolve,0,true));setTimeout(resolve,
limitMs,false)})}function hasPendingWork(){let isBusy=false;askHooks("work",()=>isBusy=true);return isBusy}var hadPendingAnimation=false;async function hasPendingAnimation(){
await nextTask();const isAwaited=animation=>{const left=timeLeft(animation);const matters=()=>(animates(animation,VISIBILITY_PROPERTIES)||animates(animation,MOTION_PROPERTIES))&&
!isDecorative(animation);return left>0&&left<=MAX_AWAITED_ANIMATION_MS&&matters()};const wasBefore=hadPendingAnimation;hadPendingAnimation=document.getAnimations().
some(isAwaited);if(wasBefore&&!hadPendingAnimation)await nextFrame();return hadPendingAnimation}function isMoving(element){const isRunningMotion=animation=>timeLeft(
animation)>0&&timeLeft(animation)<Infinity&&animates(animation,MOTION_PROPERTIES);return ancestorsOf(element).some(outer=>animationsOf(outer).some(isRunningMotion))}
function timeLeft({effect,playState,timeline}){const timing=playState==="running"&&timeline===document.timeline?effect?.getComputedTiming():void 0;return timing?
Number(timing.endTime)-Number(timing.localTime):0}function animates({effect},properties){const frames=effect instanceof KeyframeEffect?effect.getKeyframes():[];
return frames.some(frame=>Object.keys(frame).some(property=>properties.test(property)))}function isDecorative({effect}){const target=effect instanceof KeyframeEffect&&
!effect.pseudoElement?effect.target:null;return!target||!target.firstElementChild&&!target.textContent?.trim()||target instanceof SVGElement}function ignorePendingWork(){
tellHooks("ignore-work")}function nextEvent(target,type,limitMs){if(!canRunCallbacks)return;return new Promise(resolve=>{target.addEventListener(type,resolve,{capture:true,
once:true,signal:AbortSignal.timeout(limitMs)});setTimeout(resolve,limitMs)})}function oncePerTask(compute){const results=new Map;return key=>{if(results.has(key))
return results.get(key);if(results.size===0)Promise.resolve().then(()=>results.clear());const result=compute(key);results.set(key,result);return result}}var ITEMS="tr, li, [role=row], [role=listitem], [role=option], [role=treeitem]";var CELLS="td, th, [role$=cell], [role$=header]";var NAMED_BY_OWN_TEXT="tr, [rol\
e=row], [role=option], [role=treeitem]";var MAX_ITEM_TEXT=2e3;var NODE_BREAK="\v";var CHANGING=`button, [role=button], textarea, select, [contenteditable], [ari\
a-live], [role=status],
  [role=alert]`;var ID_ATTRIBUTES=["data-id","data-key","data-row-key","row-id"];var INDEX_ATTRIBUTES=["aria-rowindex","aria-posinset","data-index","data-row-in\
dex","data-item-index"];var MAX_DEPTH=10;var wholeTextOf=oncePerTask(outer=>unclobbered(outer).textContent);var isTooLong=outer=>wholeTextOf(outer).length>MAX_ITEM_TEXT;
var earlierTexts=new WeakMap;function itemsAround(element){const items=[];if(element instanceof HTMLOptionElement)return items;let outer=element;let inner=element;
for(let depth=0;depth<MAX_DEPTH;depth++,outer=unclobbered(outer).parentNode){if(outer instanceof ShadowRoot)outer=inner=outer.host;if(!(outer instanceof Element))
break;if(!isItem(outer,inner))continue;if(isTooLong(outer))break;const isWhole=hasOtherText(outer,inner)||matches(outer,NAMED_BY_OWN_TEXT);if(isWhole||items.length===
0)items.push(outer);if(isWhole)break}return items}function isItem(outer,element){if(matches(outer,ITEMS))return true;const isAlike=other=>!!other&&tagOf(other)===
tagOf(outer)&&attribute(other,"role")===attribute(outer,"role")&&unclobbered(other).classList[0]===unclobbered(outer).classList[0]&&(outer===element||unclobbered(
other).getElementsByTagName(tagOf(element)).length>0&&textOf(other).isButtonText===textOf(outer).isButtonText);const{previousElementSibling:previous,nextElementSibling:next}=unclobbered(
outer);const hasLike=isAlike(previous)||isAlike(next)||outer!==element&&(isAlike(previous&&unclobbered(previous).previousElementSibling)||isAlike(next&&unclobbered(
next).nextElementSibling));return hasLike&&!matches(outer,CELLS)}function hasOtherText(item,element){const{text,isButtonText}=textOf(item);const bare=words=>words.
replace(/\s+/g,"");return!isButtonText&&bare(text)!==bare(unclobbered(element).textContent)}var itemNow=oncePerTask(element=>{const list=listIn(unclobbered(element).
parentNode??element)(tagOf(element));const[id,index]=[idAttributesOf(element),attributesOf(element,INDEX_ATTRIBUTES)];return{element,...textOf(element),id,index,
offset:boxOf(element).top+list.scrolled,list}});var listIn=oncePerTask(parent=>oncePerTask(tag=>{const children=[...unclobbered(parent).children].filter(child=>tagOf(
child)===tag);const items=new Map(children.map(child=>[child,textOf(child)]));let[scrolled,outer]=[0,parent instanceof Element?parent:null];for(;outer;outer=unclobbered(
outer).parentElement)scrolled+=unclobbered(outer).scrollTop;return{items,scrolled}}));var textOf=oncePerTask(item=>{const[whole,earlier]=[wholeTextOf(item),earlierTexts.
get(item)];if(earlier?.whole===whole)return earlier.known;const nodes=isTooLong(item)?[]:textNodesIn(item);const parts=nodes.length===0?[]:matches(item,CHANGING)?
[item]:queryIn(item,CHANGING);const changing=new Set(parts.flatMap(textNodesIn));const join=some=>some.map(({data})=>data).join(NODE_BREAK);const own=join(nodes.
filter(node=>!changing.has(node)));if(/[\p{L}\p{N}]/u.test(own)){const known={text:own,isButtonText:false,content:own};earlierTexts.set(item,{whole,known});return known}
const fields2=isTooLong(item)?[]:queryIn(item,"input:not([type=password]), textarea, select");const text=join(nodes);return{text,isButtonText:true,content:[text,
...fields2.map(field=>Reflect.get(field,"value"))].join()}});function idAttributesOf(item){return attributesOf(item,ID_ATTRIBUTES)}function attributesOf(element,names){
return names.map(name2=>attribute(element,name2)??"").join("")}var remembered=new WeakMap;var linksRememberedWith=oncePerTask(()=>[]);var isPlaceInPage=oncePerTask(href=>{const place=document.getElementById(href.slice(1));return place!==
null&&isRendered(place)});function rememberItem(element){const href=destinationOf(element);if(!href)return rememberWithItems(element);remembered.set(element,{href,
ownText:ownTextOf(element),items:[]});if(href.startsWith("#")&&!isPlaceInPage(href)&&closest(element,ITEMS)){const same=linksRememberedWith(href);if(same.push(element)>
1)same.slice(same.length===2?0:-1).forEach(rememberWithItems)}}function rememberWithItems(element){const items=itemsAround(element).map(itemNow);remembered.set(
element,{href:destinationOf(element),ownText:ownTextOf(element),items})}function isReused(element){const was=remembered.get(element);if(!was)return false;if(was.
items.some(item=>showsAnotherItem(item,element,was.ownText)))return true;if(!was.href||destinationOf(element)===was.href)return false;const hasNewText=ownTextOf(
element)!==was.ownText;return itemsAround(element).some(item=>hasNewText||matches(item,ITEMS)&&hasOtherText(item,element))}function showsAnotherItem(was,element,ownText2){
const hasNewId=was.id!==""&&idAttributesOf(was.element)!==was.id;if(!hasNewId&&textOf(was.element).content===was.content||!contains(was.element,element))return false;
const now=itemNow(was.element);const change=changeOf(was.list)(now.list);return hasNewId||now.index!==was.index||hasMovedWithScroll(was,now)||hasShifted(was,now,
change)||hasLostItsName(was,now,change,element,ownText2)}function hasMovedWithScroll(was,now){const[scrolled,moved]=[Math.abs(now.list.scrolled-was.list.scrolled),
Math.abs(now.offset-was.offset)];return scrolled>0&&moved>=Math.max(2*boxOf(was.element).height,1)&&scrolled>=moved/2-innerHeight}function hasShifted(was,now,{left,
came,contents,size}){const isSwap=[...left].every(content=>came.has(content));if(was.text===now.text&&size===now.list.items.size&&!isSwap)return false;const isShared=[
was,now].some(({content})=>Number(contents.get(content))>1);return(left.has(now.content)||came.has(was.content))&&!(isShared&&was.isButtonText)}function hasLostItsName(was,now,{
words,size,rewritten},element,ownText2){const kept=new Set(wordsIn(now.text));const distinct=wordsIn(was.text).filter(word=>words.get(word)===1);const names=[distinct.
find(hasLetter)??distinct.at(0)??[]].flat();const isName=word=>hasLetter(word)||size===1&&word.length>3;if(rewritten===size)names.push(...titleWordsIn(was.text).
filter(isName));const lost=names.filter(word=>!kept.has(word));if(lost.length===0)return false;const isOwnLabel=was.isButtonText||matches(element,"[role=combobo\
x]")||lost.every(word=>wordsIn(ownText2).includes(word));return!isOwnLabel||matches(element,NAMED_BY_OWN_TEXT)||size>=3&&rewritten===size}var changeOf=oncePerTask(
before2=>oncePerTask(after=>{const change={left:new Set,came:new Set,contents:new Map,words:new Map,size:0,rewritten:0};const count=(counts,key)=>counts.set(key,
(counts.get(key)??0)+1);for(const[item,{text,content}]of before2.items){change.size++;count(change.contents,content);for(const word of new Set(wordsIn(text)))count(
change.words,word);if(after.items.get(item)?.content!==content)change.left.add(content);if(after.items.get(item)?.text!==text)change.rewritten++}for(const[item,
{content}]of after.items){if(before2.items.get(item)?.content!==content)change.came.add(content)}return change}));function titleWordsIn(text){const nodes=text.split(
NODE_BREAK);const[title="",next=""]=nodes.slice(Math.max(nodes.findIndex(hasLetter),0));const whole=/^\d+$/.test(next)&&/[ #]$/.test(title)?title+next:title;return wordsIn(
whole.split(":")[0]).slice(0,2)}function hasLetter(text){return/\p{L}/u.test(text)}function wordsIn(text){return[...text.match(/[\p{L}\p{N}]+/gu)??[]]}function ownTextOf(element){
return unclobbered(element).textContent.slice(0,MAX_ITEM_TEXT)}function destinationOf(element){const href=element instanceof HTMLAnchorElement?element.getAttribute(
"href")??"":"";return/^(?:#!?$|javascript:)/.test(href)?"":href}var idsByElement=new WeakMap;var elementsById=new Map;var collected=new FinalizationRegistry(id=>elementsById.delete(id));var lastId=0;var STALE_REF=obstacle("s\
tale_ref","has been removed from the page, or now stands for another item");function idOf(element){let id=idsByElement.get(element);if(id===void 0||isReused(element)){
elementsById.delete(id??0);id=++lastId;idsByElement.set(element,id);elementsById.set(id,new WeakRef(element));collected.register(element,id)}rememberItem(element);
return id}function elementOf(id){const element=elementsById.get(id)?.deref();return element&&isConnected(element)&&!isReused(element)?element:null}function obstacle(code,detail){
return{obstacle:{code,detail}}}var FORMATS=new Map(Object.entries({color:"a colour as #rrggbb",date:"a date as YYYY-MM-DD","datetime-local":"a date and time as YYYY-MM-DDTHH:MM",month:"a mont\
h as YYYY-MM",range:"a number",time:"a 24-hour time as HH:MM",week:"a week as YYYY-Www"}));var MAX_LISTED_CHOICES=40;var pick=null;function hasNativePicker(input){
return FORMATS.has(input.type)}function pickValue(input,text){const wanted=text.trim();const trial=document.createElement("input");for(const name2 of["type","mi\
n","max","step"])trial[name2]=input[name2];trial.value=wanted;if(input.type==="range"&&(wanted===""||Number(wanted)!==trial.valueAsNumber)){const steps=`from ${input.
min||0} to ${input.max||100} in steps of ${input.step||1}`;return obstacle("invalid_value",`takes a number ${steps}`)}if(input.type==="color"?!/^#[\da-f]{6}$/i.
test(wanted):wanted!==""&&trial.value===""){return obstacle("invalid_value",`takes ${FORMATS.get(input.type)}`)}if(trial.validity.rangeUnderflow||trial.validity.
rangeOverflow){return obstacle("invalid_value",`takes values from ${input.min||"any"} to ${input.max||"any"}`)}pick={field:input,set:()=>input.value=trial.value};
return trial.value}function pickOptions(select2,choices){const options=[...select2.options];const shown=options.filter(option=>getComputedStyle(option).display!==
"none");if(choices.length!==1&&!select2.multiple)return obstacle("invalid_value","takes exactly one choice");const chosen2=choices.map(choice=>typeof choice==="\
string"?optionNamed(shown,choice):choice);if(chosen2.includes(void 0)){const labels=shown.filter(each=>!each.matches(":disabled")).map(({label})=>label);return obstacle(
"invalid_value",`has no such choice. It offers ${listChoices(labels)}`)}if(chosen2.some(option=>option?.matches(":disabled"))){return obstacle("disabled","offer\
s that choice only as a disabled one")}pick={field:select2,set:()=>options.forEach(each=>each.selected=chosen2.includes(each))};return options.filter(option=>chosen2.
includes(option)).map(({label})=>collapseWhitespace(label)).join(", ")}function optionNamed(options,text){const wanted=collapseWhitespace(text);return options.find(
({label})=>collapseWhitespace(label)===wanted)??options.find(({value})=>value===text)??options.find(({label})=>collapseWhitespace(label).toLowerCase()===wanted.
toLowerCase())}function listChoices(labels){const listed=labels.slice(0,MAX_LISTED_CHOICES).map(label=>JSON.stringify(clip(collapseWhitespace(label),60)));const more=labels.
length>MAX_LISTED_CHOICES?`, and ${labels.length-MAX_LISTED_CHOICES} more`:"";return(listed.join(", ")||"none")+more}function applyPick(){if(!pick)return;const{
field,set}=pick;pick=null;scrollIntoView(field,{block:"nearest",inline:"nearest",behavior:"instant"});field.focus();set();field.dispatchEvent(new Event("input",
{bubbles:true,composed:true}));field.dispatchEvent(new Event("change",{bubbles:true}))}var COMBOBOX="[role=combobox], [aria-haspopup=listbox]";var OPTION="[role=option]";var MAX_GAP_PX=60;var MAX_SCROLL_STEPS=100;var widget=[];var chosen=null;var isMultiple=false;
function isClosedCombobox(target,field){const isBox=matches(target,`${COMBOBOX}, [role=combobox] > [role=textbox]`);return isBox&&(!field||field instanceof HTMLInputElement&&
isReadOnly(field))}function offersChoices(field){const box=ancestorsOf(field).slice(0,5).find(outer=>matches(outer,COMBOBOX))??(matches(field,"[aria-autocomplet\
e=list]")?field:void 0);const isSearch=closest(field,"search, [role=search]")!==null||box===field&&matches(field,"[type=search]:not([role=combobox]), [name=q], \
[enterkeyhint=search]");return box!==void 0&&!isSearch&&!matches(field,"[list], [contenteditable]")}function beginChoice(id){[widget,chosen]=[ancestorsOf(elementOf(
id)??focusedElement()).slice(0,5),null];return widget.length>0&&attribute(widget[0],"aria-expanded")==="true"}function searchFieldOfList(){const field=focusedElement();
const isField=field instanceof HTMLInputElement||field instanceof HTMLTextAreaElement;if(isField&&!isReadOnly(field)&&matches(field,"[aria-controls], [aria-auto\
complete], [type=search]")){return idOf(field)}const lists=ownLists();const search=queryAll("input[aria-controls]").find(input=>input!==widget[0]&&isVisible(input)&&
referencedBy(input,"aria-controls").some(list=>lists.includes(list)));return search?idOf(search):0}function ownLists(){const owners=[focusedElement(),...widget].
flatMap(each=>each??[]);return owners.flatMap(owner=>["aria-controls","aria-owns"].flatMap(name2=>referencedBy(owner,name2)))}function shownOptions(){const hasArea=element=>boxOf(
element).width>1&&boxOf(element).height>1;const isShown2=element=>isVisible(element)&&hasArea(element);const lists=ownLists().filter(list=>!list.contains(widget[0]));
if(lists.length===0)return optionsByTheBox(queryAll(OPTION).filter(isShown2));const options=lists.flatMap(list=>queryIn(list,`${OPTION}, [role=treeitem], [role=\
menuitem]`));if(options.some(isShown2))return options.filter(isShown2);const standIn=lists.find(list=>isVisible(list)&&!hasArea(list)&&queryIn(list,OPTION).length>
0);const popup=standIn?.parentElement;const texts=popup&&!popup.contains(widget[0])?textNodesIn(popup):[];const holders=texts.flatMap(({data,parentElement})=>data.
trim()&&parentElement||[]);return[...new Set(holders)].filter(row=>isShown2(row)&&!standIn?.contains(row))}function optionsByTheBox(options){const box=widget[0]&&
isConnected(widget[0])?widget[0]:focusedElement();if(!box)return[];const outside=option=>ancestorsOf(option).filter(outer=>!contains(outer,box));const free=options.
filter(option=>!outside(option).some(outer=>matches(outer,"[role=combobox]")));const sure=free.filter(option=>contains(box,option)||outside(option).some(isOutOfFlow));
const isAdjacent=option=>{const[list,own]=[boxOf(outside(option).at(-1)??option),boxOf(box)];return Math.max(list.top-own.bottom,own.top-list.bottom)<MAX_GAP_PX&&
list.left<own.right&&own.left<list.right};return sure.length>0?sure:free.filter(isAdjacent)}async function findOptionByScrolling(label){const first=findOption(label);
const drawn=shownOptions();const pane=ancestorsOf(drawn[0]??null).slice(1,8).find(outer=>!contains(outer,widget[0])&&outer.scrollHeight>outer.clientHeight+20&&getComputedStyle(
outer).overflowY!=="visible");if("id"in first||!pane)return first;const height=boxOf(drawn[drawn.length-1]).bottom-boxOf(drawn[0]).top;for(let step=0;step<MAX_SCROLL_STEPS&&
height<pane.scrollHeight-40;step++){const top2=step*pane.clientHeight*.9;if(top2>pane.scrollHeight)break;pane.scrollTo({top:top2,behavior:"instant"});await nextFrame();
await nextFrame();const found=findOption(label);if("id"in found)return found}return first}function findOption(label){const elements=shownOptions().filter(each=>!isDisabled(
each));const options=elements.flatMap(element=>{const firstLine=element instanceof HTMLElement?element.innerText.trim().split("\n")[0]:"";const labels=new Set([
shownText(element),nameOf(element,"option"),collapseWhitespace(firstLine)]);return[...labels].map(each=>({element,label:each}))});const found=optionNamed(options,
label);const same=new Set(options.filter(option=>option.label===found?.label).map(({element})=>element));const distinct=new Set([...same].map(shownText)).size;if(!found||
distinct>1){const isOpen=widget.some(outer=>attribute(outer,"aria-expanded")==="true");return{offered:listChoices(elements.map(shownText)),count:elements.length,
isOpen}}chosen=found.element;isMultiple=closest(chosen,"[aria-multiselectable=true]")!==null;const isSelected=isMultiple&&matches(chosen,"[aria-selected=true]")&&
(isMarkedAsChosen(chosen)||showsLabel(found.label));return{id:idOf(chosen),label:found.label,isSelected}}function choiceOutcome(label){const option=listedChoice();
if(showsLabel(label)||option&&isMarkedAsChosen(option))return"taken";return option&&!matches(option,"[aria-selected=true]")?"ignored":"unclear"}function listedChoice(){
return chosen&&isConnected(chosen)&&isVisible(chosen)?chosen:null}function keptOnlyLastChoice(labels){const shown=labels.filter(showsLabel);return!isMultiple&&labels.
length>1&&shown.length===1&&shown[0]===labels.at(-1)&&!widget.slice(0,3).some(outer=>isConnected(outer)&&/\+ ?\d/.test(shownText(outer)))}function showsLabel(label){
const isOwn=other=>!isConnected(widget[0])||other.contains(widget[0])||widget[0].contains(other);const box=widget.findLast(outer=>isConnected(outer)&&!isRootOrBody(
outer)&&queryIn(outer,"[role=combobox]").every(isOwn));if(!box)return false;const option=listedChoice();const list=option&&(closest(option,"[role=listbox]")??option);
const nodes=textNodesIn(box).filter(({parentElement:parent})=>parent&&isVisible(parent)&&!list?.contains(parent)&&!closest(parent,"[aria-live], option"));const inputs=isMultiple?
[]:[box,...queryIn(box,"input")].filter(each=>each instanceof HTMLInputElement);const texts=[collapseWhitespace(nodes.map(({data})=>data).join("")),...inputs.map(
valueOf)];return texts.some(text=>text.includes(label))}function isMarkedAsChosen(option){const owners=[focusedElement(),...widget].flatMap(each=>each??[]);const isHighlighted=owners.
some(owner=>attribute(owner,"aria-activedescendant")===option.id||owner instanceof HTMLInputElement&&owner.value!=="");return closest(option,`[aria-checked=true\
]${isHighlighted?"":", [aria-selected=true]"}`)!==null}var SAMPLE_POINTS=[.5,.2,.8,.04,.96].flatMap(x=>[.5,.2,.8].map(y=>({x,y})));var MAX_FRAGMENTS=8;function renderedBoxes(element){const hasArea=box=>box.width>0&&
box.height>0;const own=[...unclobbered(element).getClientRects()].filter(hasArea);if(own.length>0)return own;const isStretched=["::before","::after"].some(pseudo=>getComputedStyle(
element,pseudo).position==="absolute");if(isStretched&&element instanceof HTMLElement&&element.offsetParent)return[boxOf(element.offsetParent)];const boxesOf=child=>{
if(child instanceof Element)return renderedBoxes(child);const range=new Range;range.selectNode(child);return[...range.getClientRects()].filter(hasArea)};return childrenOf(
element).flatMap(boxesOf)}function renderedElement(element){if(!(element instanceof HTMLAreaElement))return element;const name2=`#${element.closest("map")?.name}`;
return[...rootOf(element).querySelectorAll("img")].find(({useMap})=>useMap===name2)??element}function clipAround(element,clip2=viewportBox()){let position=getComputedStyle(
element).position;for(const outer of ancestorsOf(element).slice(1)){const style=getComputedStyle(outer);if(position==="fixed"||isRootOrBody(outer))break;if(position===
"absolute"&&style.position==="static"&&style.transform==="none")continue;const clips=style.overflow!=="visible"&&!/^(?:inline|contents)$/.test(style.display);if(clips)
clip2=overlap(clip2,boxOf(outer));({position}=style)}return clip2}function viewportBox(){return new DOMRect(0,0,innerWidth,innerHeight)}function overlap(a,b){const[
left,top2]=[Math.max(a.left,b.left),Math.max(a.top,b.top)];const[right,bottom]=[Math.min(a.right,b.right),Math.min(a.bottom,b.bottom)];return new DOMRect(left,top2,
Math.max(right-left,0),Math.max(bottom-top2,0))}function areaOf({width,height}){return width*height}function pointsOn(element){const boxes=element instanceof HTMLAreaElement?
[areaBox(element)]:renderedBoxes(element);const within=clip2=>boxes.map(box=>overlap(box,clip2)).filter(areaOf);const unclipped=within(clipAround(renderedElement(
element)));const visible=unclipped.length>0?unclipped:within(viewportBox());return SAMPLE_POINTS.flatMap(({x,y})=>visible.slice(0,MAX_FRAGMENTS).map(box=>({x:box.
left+box.width*x,y:box.top+box.height*y})))}function areaBox(area){const image=boxOf(renderedElement(area));const numbers=area.coords.split(/[\s,]+/).map(Number);
if(numbers.length<3)return image;const[x,y,radius]=numbers;const corners2=numbers.length===3?[x-radius,y-radius,x+radius,y+radius]:numbers;const[xs,ys]=[0,1].map(
axis2=>corners2.filter((_,index)=>index%2===axis2));const[left,top2]=[Math.min(...xs),Math.min(...ys)];return new DOMRect(image.left+left,image.top+top2,Math.max(
...xs)-left,Math.max(...ys)-top2)}function toParentPoints(frameId2,points){const frame=registeredElement(frameId2);if(!(frame instanceof HTMLElement))return STALE_REF;
const style=getComputedStyle(frame);const left=frame.clientLeft+parseFloat(style.paddingLeft)-frame.offsetWidth/2;const top2=frame.clientTop+parseFloat(style.paddingTop)-
frame.offsetHeight/2;const{a,b,c,d}=ancestorsOf(frame).reduce((inner,outer)=>ownTransform(outer).multiply(inner),new DOMMatrix);const box=boxOf(frame);const convert=({
x,y})=>({x:box.left+box.width/2+a*(x+left)+c*(y+top2),y:box.top+box.height/2+b*(x+left)+d*(y+top2)});return{points:points.map(convert)}}function toReachableParentPoints(frameId2,points){
const converted=toParentPoints(frameId2,points);if("obstacle"in converted)return converted;const frame=registeredElement(frameId2);const reachable=converted.points.
filter(point=>elementAt(point)===frame);return reachable.length>0?{points:reachable}:hitTestObstacle(elementAt(converted.points[0]),frame)}function hitTestObstacle(hit,target){
const ancestors=ancestorsOf(target);const cover=ancestorsOf(hit).filter(element=>!ancestors.includes(element));if(cover.length>0){const named=cover.findLast(element=>getComputedStyle(
element).position!=="static")??cover[0];return obstacle("covered",`is covered by ${describe(named)}`)}if(target&&getComputedStyle(target).pointerEvents==="none"){
return obstacle("disabled","does not take clicks (pointer-events: none)")}return obstacle("not_visible","cannot be brought under the pointer")}function blockingOverlay(element){
const target=typeof element==="string"?registeredElement(element):element;if(!target)return STALE_REF;if(isInert(target))return obstacle("covered","is behind a \
dialog, or otherwise inert");const ancestors=ancestorsOf(target);if(focusedElement()===target||ancestors.some(outer=>getComputedStyle(outer).position==="fixed")){
return null}const isFullOverlay=cover=>{const{width,height}=boxOf(cover);return getComputedStyle(cover).position==="fixed"&&width>=innerWidth-20&&height>=innerHeight-
20};const hit=elementAt(pointsOn(target).at(0)??{x:innerWidth/2,y:innerHeight/2});const isBlocked=ancestorsOf(hit).some(isFullOverlay)&&ancestorsOf(elementAt({x:1,
y:1})).some(isFullOverlay);return isBlocked&&!ancestorsOf(hit).includes(target)?hitTestObstacle(hit,target):null}function ownTransform(element){const{transform,
rotate,scale,zoom}=getComputedStyle(element);const[x,y=x]=scale==="none"?[1]:scale.split(" ").map(Number);const rotated=new DOMMatrix().scale(Number(zoom)||1).rotate(
parseFloat(rotate)||0);return rotated.scale(x,y).multiply(new DOMMatrix(transform))}var EDGE_PX=2;var MAX_WRAPPER_HEIGHT=80;function clickAreasOf(target){return[standInFor(target)??target,...labelsOf(target)].filter(area=>{const rendered=renderedElement(
area);const isShown2=isVisible(rendered)||getComputedStyle(rendered).display==="contents";return isShown2&&renderedBoxes(rendered).length>0})}function standInFor(target){
const outers=()=>ancestorsOf(target).slice(1,4).filter(outer=>!isRootOrBody(outer));const{width,height}=boxOf(target);if(target instanceof HTMLCanvasElement){return outers().
findLast(outer=>Math.abs(boxOf(outer).width-width)<=20&&Math.abs(boxOf(outer).height-height)<=20)}if(!matches(target,"input[role=combobox], input[aria-autocompl\
ete]"))return surfaceOf(target);const isOwnBox=outer=>boxOf(outer).width>30&&boxOf(outer).height<=MAX_WRAPPER_HEIGHT&&queryIn(outer,"input, select, textarea").filter(
isVisible).length===1;return width<=30?outers().find(isOwnBox):null}function clickablePoints(target,areas,allowsEdge){const{direct,overInnerListeners,atEdge}={direct:[],
overInnerListeners:[],atEdge:[]};const isHit=point=>hitsTarget(target,elementAt(point));const isSeparate=inner=>hasClickListener(inner)&&!fills(inner,target);const wanted=window===
top?1:Infinity;for(const point of areas.flatMap(pointsOn)){if(!isHit(point))continue;const around=[-EDGE_PX,EDGE_PX].map(shift=>({x:point.x+shift,y:point.y+shift}));
if(!around.every(isHit))atEdge.push(point);else if(pathToTarget(target,elementAt(point))?.some(isSeparate))overInnerListeners.push(point);else if(direct.push(point)>=
wanted)break}return[direct,overInnerListeners].find(points=>points.length>0)??(allowsEdge?atEdge:[])}function hitsTarget(target,hit){const inner=pathToTarget(target,
hit);if(!inner)return false;const control=inner.findLast(element=>CONTROL_ROLES.has(roleOf(element)));return!control||control===target||contains(target,control)&&
fills(control,target)}function fills(inner,outer){if(areaOf(overlap(boxOf(inner),boxOf(outer)))>=.75*areaOf(boxOf(outer))&&areaOf(boxOf(outer)))return true;return pointsOn(
outer).every(point=>{const ancestors=ancestorsOf(elementAt(point));return ancestors.includes(inner)||!ancestors.includes(outer)})}function isStyledWrapperOf(target,wrapper){
const isBox=target instanceof HTMLInputElement&&target.parentElement===wrapper&&checkedState(target)!==null;return isBox&&Math.max(boxOf(wrapper).width,boxOf(wrapper).
height)<=60}function pathToTarget(target,hit){const[ancestors,standIn]=[ancestorsOf(hit),standInFor(target)];const end=ancestors.findIndex(element=>element===target||
element===standIn||element instanceof HTMLLabelElement&&element.control===target||isStyledWrapperOf(target,element));return end<0?null:ancestors.slice(0,end)}var PAST_THE_MIDDLE=.85;var MAX_HANDLE_PX=48;var hasReceivedDrop=false;var pointer={x:0,y:0};var lastDragOver=null;var sorting=null;function elementsWithText(text){
const wanted=collapseWhitespace(text).toLowerCase();const ids=[];allRoots(element=>{const own=childrenOf(element).map(child=>child instanceof Text?child.data:" ").
join("");if(collapseWhitespace(own).toLowerCase()===wanted&&isRendered(element))ids.push(idOf(element))});return ids}async function dropPoint(id,mustBeUncovered){
const element=elementOf(id);if(!element)return STALE_REF;const target=clickAreasOf(element).at(0)??element;const isOnTarget=({x,y})=>contains(target,elementAt({
x,y}))||!mustBeUncovered&&document.elementsFromPoint(x,y).some(hit=>contains(target,hit));if(!pointsOn(target).slice(0,1).some(isOnTarget)){scrollIntoView(target,
{block:"center",inline:"nearest",behavior:"instant"});await nextFrame()}const all=pointsOn(target);if(all.length===0)return obstacle("not_visible","is hidden");
const point=all.find(isOnTarget);if(!point&&mustBeUncovered)return hitTestObstacle(elementAt(all[0]),target);watchDrop();return{points:[point??all[0]]}}function watchDrop(){
[hasReceivedDrop,lastDragOver]=[false,null];for(const type of["dragover","drop","pointermove"])addEventListener(type,onDragEvent,true)}function onDragEvent(event){
if(event.type==="drop")hasReceivedDrop=true;else if(event.type==="dragover")lastDragOver=event;if(event instanceof MouseEvent)pointer={x:event.clientX,y:event.clientY}}
function isPointerOver(id){const element=elementOf(id);const box=element&&boxOf(clickAreasOf(element).at(0)??element);return!box||pointer.x>=box.left&&pointer.x<=
box.right&&pointer.y>=box.top&&pointer.y<=box.bottom}function acceptsDrop(){return lastDragOver?.defaultPrevented??false}async function receivedDrop(){await nextFrame();
return hasReceivedDrop}function sortingPoint(sourceId,targetId,isStart){if(isStart)sorting=sortingOf(elementOf(sourceId),elementOf(targetId));const item=sorting&&
ancestorsOf(elementOf(targetId)).find(outer=>parentOf(outer)===sorting?.list);if(!sorting||!item)return null;const neighbour=itemsOf(sorting.list).find(other=>other!==
item&&boxOf(other).height>0)??item;const box=boxOf(item);const isRow=boxOf(neighbour).left!==box.left&&boxOf(neighbour).width<boxOf(sorting.list).width/2;const isForward=sorting.
from<sorting.to!==(isRow&&matches(item,":dir(rtl)"));const share=isForward?PAST_THE_MIDDLE:1-PAST_THE_MIDDLE;const aim=boxOf(elementOf(targetId)??item);const point=isRow?
{x:box.left+box.width*share,y:aim.top+aim.height/2}:{x:aim.left+aim.width/2,y:box.top+box.height*share};const isInView=document.elementsFromPoint(point.x,point.
y).includes(item)||contains(item,elementAt(point));return isInView?{points:[point]}:null}function sortingOf(source,target){const[sourcePath,targetPath]=[ancestorsOf(
source),ancestorsOf(target)];const list=sourcePath.find(outer=>targetPath.includes(outer));if(!list)return null;const[own,other]=[sourcePath,targetPath].map(path=>path[path.
indexOf(list)-1]);if(!own||!other||tagOf(own)!==tagOf(other)||matches(other,"[role=treeitem], svg *"))return null;const[kind]=other.classList;if(kind&&!own.classList.
contains(kind)&&!matches(own,"li, tr"))return null;const[a,b]=[boxOf(own),boxOf(other)];const areLinedUp=Math.abs(a.left-b.left)+Math.abs(a.width-b.width)<4||Math.
abs(a.top-b.top)<2||getComputedStyle(own).position!=="absolute";const held=boxOf(sourcePath[0]);const isHandle=Math.max(held.width,held.height)<=MAX_HANDLE_PX&&
!/[\p{L}\p{N}]/u.test(shownText(sourcePath[0]));const inside=sourcePath.slice(0,sourcePath.indexOf(own));const isWholeItem=(isHandle||a.height<Math.max(4*held.height,
100))&&!inside.some(inner=>matches(inner,"[draggable=true], li, [role=listitem]"));if(!areLinedUp||!isWholeItem||childrenOf(list).length>2e3)return null;const items=itemsOf(
list);if(!items.includes(own)||!items.includes(other))return null;return{list,texts:items.map(shownText),from:items.indexOf(own),to:items.indexOf(other)}}function isSorted(){
const item=sorting&&itemsOf(sorting.list)[sorting.to];const isInFlow=item&&!isOutOfFlow(item);return Boolean(isInFlow&&shownText(item)===sorting?.texts[sorting.
from])}function itemsOf(list){const children=childrenOf(list).filter(child=>child instanceof Element).filter(child=>isRendered(child));const withText=children.filter(
shownText);return withText.length>1?withText:children}function sortingOutcome(){if(!sorting)return null;const{list,texts,from,to}=sorting;sorting=null;const now=itemsOf(
list).map(shownText);const isSameList=now.length===texts.length&&new Set([...texts,...now]).size===texts.length;return isSameList?{from:from+1,wanted:to+1,now:now.
indexOf(texts[from])+1}:null}function pointsAtOffsets(id,offsets){const element=elementOf(id);if(!element)return STALE_REF;const{left,top:top2}=boxOf(clickAreasOf(
element).at(0)??element);return{points:offsets.map(({x,y})=>({x:left+x,y:top2+y}))}}function viewportSize(){return{x:innerWidth,y:innerHeight}}async function placeCaret(field,edit){if(typeof edit==="object")return selectPhraseIn(field,edit.phrase);return edit==="append"?[valueOf(field),""]:aroundSelection(
field)}async function selectPhraseIn(element,phrase){const isField=element instanceof HTMLInputElement||element instanceof HTMLTextAreaElement;const nodes=isField?
[]:textNodesIn(element).filter(({parentElement})=>parentElement?.checkVisibility());const text=isField?element.value:nodes.map(({data})=>data).join("");const words=phrase.
split(/(\s+)/).map((part,index)=>index%2&&!isField?part.includes("\n")?"\\s*":"\\s+":part.replace(/[\\^$.*+?()[\]{}|]/g,"\\$&"));const found=[...text.matchAll(new RegExp(
words.join(""),"g"))];if(found.length===0)return obstacle("not_found","does not hold that phrase");if(found.length>1)return obstacle("ambiguous",`holds that phr\
ase ${found.length} times`);const[start,end]=[found[0].index,found[0].index+found[0][0].length];if(!isField){const range=new Range;range.setStart(...positionAt(
nodes,start,true));range.setEnd(...positionAt(nodes,end,false));scrollIntoView(range.startContainer.parentElement??element,{block:"nearest",behavior:"instant"});
getSelection()?.setBaseAndExtent(range.startContainer,range.startOffset,range.endContainer,range.endOffset)}else if(element.selectionStart===null){element.select();
getSelection()?.modify("move","backward","documentboundary");[...text.slice(0,end)].forEach((_,index)=>getSelection()?.modify(index<start?"move":"extend","forwa\
rd","character"))}else{element.setSelectionRange(start,end)}await nextFrame();return isField?[text.slice(0,start),text.slice(end)]:aroundSelection(element)}function positionAt(nodes,offset,isStart){
let left=offset;for(const node of nodes){if(left<node.length||left===node.length&&!isStart)return[node,left];left-=node.length}return[nodes[nodes.length-1],0]}function aroundSelection(field){
const value=valueOf(field);if(field instanceof HTMLInputElement||field instanceof HTMLTextAreaElement){const[start,end]=field.selectionStart===null?hiddenRange(
value):[field.selectionStart,field.selectionEnd];return[value.slice(0,start),value.slice(end??start)]}const range=getSelection()?.rangeCount?getSelection()?.getRangeAt(
0):null;if(!range||!unclobbered(field).contains(range.startContainer))return["",value];const upTo=(node,offset)=>{const head=new Range;head.selectNodeContents(field);
head.setEnd(node,offset);const[text,marks]=[String(head),[...value.matchAll(/\S/g)]];const end=(marks[text.replace(/\s/g,"").length-1]?.index??-1)+1;const startsLine=offset===
0&&value[end]==="\n";return/\s$/.test(text)||startsLine?end+value.slice(end).search(/\S|$/):end};const before2=value.slice(0,upTo(range.startContainer,range.startOffset));
return[before2,value.slice(upTo(range.endContainer,range.endOffset))]}function hiddenRange(value){const selection=getSelection();const selected=String(selection);
if(selected)return[value.indexOf(selected),value.indexOf(selected)+selected.length];selection?.modify("extend","backward","documentboundary");const{length}=String(
selection);if(length>0)selection?.modify("move","forward","character");return[length,length]}var slider=null;function prepareSlider(element,text){const wanted=collapseWhitespace(text);slider={element,text:wanted};if(!hasOwnScale()){const[min,max]=limitsOf(
element);const picked=element instanceof HTMLInputElement?pickValue(element,wanted):"";if(typeof picked!=="string")return picked;if(wanted===""||!(Number(wanted)>=
min&&Number(wanted)<=max)){return obstacle("invalid_value",`takes a number from ${min} to ${max}`)}}scrollIntoView(element,{block:"nearest",inline:"nearest",behavior:"\
instant"});if(element instanceof HTMLElement||element instanceof SVGElement)element.focus();return{kind:"slider"}}function hasOwnScale(){const shown=slider&&attribute(
slider.element,"aria-valuetext");if(!slider||!shown||slider.text==="")return false;const showsOtherNumber=Math.abs(Number(shown)-numberOf(slider.element))>.05;return Number.
isNaN(Number(slider.text))||showsOtherNumber}function numberOf(element){return element instanceof HTMLInputElement?element.valueAsNumber:Number(attribute(element,
"aria-valuenow"))}function limitsOf(element){const isOpenEnded=matches(element,"[role=spinbutton]");const limit=(name2,otherwise)=>Number(attribute(element,element instanceof
HTMLInputElement?name2:`aria-value${name2}`)??otherwise);return[limit("min",isOpenEnded?-Infinity:0),limit("max",isOpenEnded?Infinity:100)]}async function sliderState(){
await nextFrame();if(!slider)return null;const{element,text}=slider;const[now,shown]=[numberOf(element),attribute(element,"aria-valuetext")??valueOf(element)];const isShown2=collapseWhitespace(
shown).toLowerCase()===text.toLowerCase();const wanted=hasOwnScale()?isShown2?now:null:Number(text);return{now,wanted,shown,hasFocus:element.matches(":focus"),isNative:element instanceof
HTMLInputElement}}function approachValue(){if(!(slider?.element instanceof HTMLInputElement))return;const{element}=slider;const wanted=Number(slider.text);const step=element.
step==="any"?0:Number(element.step)||1;element.valueAsNumber=wanted-step>=limitsOf(element)[0]?wanted-step:wanted+step;element.dispatchEvent(new Event("input",{
bubbles:true,composed:true}));if(step===0)element.dispatchEvent(new Event("change",{bubbles:true}))}function releaseSlider(){if(!slider)return;const{left,top:top2,
width,height}=boxOf(slider.element);const details={bubbles:true,composed:true,clientX:left+width/2,clientY:top2+height/2};slider.element.dispatchEvent(new PointerEvent(
"pointerup",{...details,isPrimary:true,pointerType:"mouse"}));slider.element.dispatchEvent(new MouseEvent("mouseup",details))}function sliderTravel(){if(!slider||
hasOwnScale())return null;const{element}=slider;const isVertical=attribute(element,"aria-orientation")==="vertical";const isTrack=({width,height})=>(isVertical?
height>2*width:width>2*height)&&Math.max(width,height)>50;const track=ancestorsOf(element).slice(0,4).map(boxOf).find(isTrack);if(!track)return null;const[[min,
max],own]=[limitsOf(element),boxOf(element)];const middle={x:own.left+own.width/2,y:own.top+own.height/2};const placeOf=value=>{const share=Math.min(Math.max((value-
min)/(max-min),.001),.999);return isVertical?{x:middle.x,y:track.bottom-track.height*share}:{x:track.left+track.width*share,y:middle.y}};const[now,wanted,{lastDrag}]=[
numberOf(element),Number(slider.text),slider];if(isTrack(own))return{points:[placeOf(now),placeOf(wanted)]};if(lastDrag?.from===now)return null;const unit=lastDrag?
lastDrag.unit*(wanted-lastDrag.from)/(now-lastDrag.from):(isVertical?-track.height:track.width)/(max-min);slider.lastDrag={from:now,unit};const distance=unit*(wanted-
now);const to=isVertical?{...middle,y:middle.y+distance}:{...middle,x:middle.x+distance};return{points:[middle,to]}}var NEXT_BOX_TIMEOUT_MS=500;var TEXT_TYPES=/^(?:email|number|password|search|tel|text|url)$/;var FIELD_WIDGET=/^(?:application|combobox|gridcell|searchbox|slider|spinbutton|textbox|)$/;
var MANAGED_SELECT='select:is([hidden], [tabindex="-1"], [aria-hidden=true])';var NUMBER=/^\s*(?:-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)?\s*$/i;var fields=[];var findReplacement=()=>void 0;
var textAround="";var SECRET_PHRASE=obstacle("blocked","holds a password, which can only be replaced whole");var keystrokes=0;var onKeystroke=()=>{};function countKeystroke({
isTrusted,shiftKey,ctrlKey}){if(!isTrusted||shiftKey||ctrlKey)return;keystrokes++;onKeystroke()}function trackField(field){const root=rootOf(field);const keyOf2=each=>[
"id","name","type","aria-label"].map(name2=>attribute(each,name2)).join();const key=keyOf2(field);const similar=()=>[...root.querySelectorAll(CSS.escape(field.localName))].
filter(each=>keyOf2(each)===key);const before2=similar();findReplacement=()=>{const now=similar();return now.length===before2.length?now[before2.indexOf(field)]:
void 0};fields=[field]}async function prepareField(id,text,options,edit){const target=elementOf(id);if(!target)return STALE_REF;const field=fieldIn(target);const isList2=isClosedCombobox(
target,field);const refusal=typingObstacle(isList2?target:field??target,text,isList2);if(refusal)return refusal;const isPicked=field instanceof HTMLSelectElement||
field instanceof HTMLInputElement&&hasNativePicker(field);const isSlider=!isList2&&/^(?:slider|spinbutton)$/.test(roleOf(field??target))&&(!field||isPicked);if(!field&&
!isList2&&!isSlider){const until=roleOf(target)==="gridcell"?" until its editor is opened, usually by a double click":"";return obstacle("not_editable",`is ${describe(
target)}, which takes no text${until}`)}if(edit!=="replace"&&(isPicked||isList2||isSlider)){return obstacle("invalid_value","takes only a whole value, so leave \
out mode and replace")}if(isList2)return{kind:"list"};if(options&&!(field instanceof HTMLSelectElement)&&!(field&&offersChoices(field))){return obstacle("invali\
d_value","offers no list to choose from, so pass text or click its options one by one")}const blocker=blockingOverlay(field??target);if(blocker)return blocker;if(isSlider||
!field)return prepareSlider(field??target,text);const before2=valueOf(field);trackField(field);if(!isPicked)return prepareTextField(field,before2,edit);const picked=field instanceof
HTMLSelectElement?pickOptions(field,options??[text]):pickValue(field,text);return typeof picked==="string"?{kind:"picked",before:before2,expected:picked}:picked}
async function prepareTextField(field,before2,edit){const lostFocus=await focusField(field);if(lostFocus)return lostFocus;const focused=fields[0];keystrokes=0;addEventListener(
"keyup",countKeystroke,true);const editor=editorKind(focused);if(editor)return{kind:editor,before:before2};if(isSecret(focused)&&typeof edit==="object")return SECRET_PHRASE;
if(edit==="replace")selectContents(focused);const kept=edit==="replace"?["",""]:await placeCaret(focused,edit);if("obstacle"in kept)return kept;textAround=textNear(
focused);const kind=focused instanceof HTMLInputElement?"line":focused instanceof HTMLTextAreaElement?"lines":"editor";const choices={offersChoices:offersChoices(
focused),onlyFilters:!before2&&focused.offsetWidth<=30};return{kind,before:before2,kept:[kept[0],kept[1]],secret:isSecret(focused),...choices}}async function focusField(field){
scrollIntoView(surfaceOf(field)??field,{block:"nearest",inline:"nearest",behavior:"instant"});field.focus();await nextTask();const lostFocusTo=followFocus();if(lostFocusTo)
return obstacle("rejected",`does not keep the focus, which went to ${lostFocusTo}`);trackField(fields[fields.length-1]);return null}async function focusEditor(id){
const target=elementOf(id);const field=target&&fieldIn(target);if(!field)return STALE_REF;trackField(field);return blockingOverlay(field)??await focusField(field)??
true}async function selectPhrase(id,phrase){const target=elementOf(id);if(!target)return STALE_REF;const field=fieldIn(target);if(field&&isSecret(field))return SECRET_PHRASE;
if(field&&editorKind(field)==="terminal")return obstacle("unsupported","is a terminal, which has no caret");const refusal=field?await focusEditor(id):blockingOverlay(
target);if(refusal&&refusal!==true)return refusal;if(field&&editorKind(field))return false;const selected=await selectPhraseIn(field?fields[0]:target,phrase);return"\
obstacle"in selected?selected:true}function textToSearch(id){const target=elementOf(id);if(!target)return STALE_REF;const field=fieldIn(target);return field?isSecret(
field)?"":valueOf(field):unclobbered(target).textContent}function selectAllInEditContext(){const context=editContextOf(fields[0]);context?.updateSelection(0,context.
text.length)}async function afterKey(awaited=0){while(keystrokes<awaited)await new Promise(resolve=>onKeystroke=()=>resolve(nextTask()));await nextTask();const count=fields.
length;const box=fields[count-1];if(focusedElement()===box&&hasNextBox(box))await nextEvent(window,"focusin",NEXT_BOX_TIMEOUT_MS);const lostFocusTo=followFocus();
if(fields.length>count)selectContents(fields[count]);return lostFocusTo}function isReadyForNextKey(){const field=fields[fields.length-1];return focusedElement()===
field&&!hasNextBox(field)}function insertLines(text){const field=fields[fields.length-1];if(field instanceof HTMLTextAreaElement){const{maxLength,value,selectionStart,
selectionEnd}=field;const room=maxLength<0?Infinity:maxLength-value.length+selectionEnd-selectionStart;return field.setRangeText(text.slice(0,Math.max(room,0)),
selectionStart,selectionEnd,"end")}if(sendClipboardEvent("paste",field,{"text/plain":text}))return;const lines=document.createElement("span");lines.innerText=text;
const[range,fragment]=[getSelection()?.getRangeAt(0),document.createDocumentFragment()];fragment.append(...lines.childNodes);range?.deleteContents();range?.insertNode(
fragment);getSelection()?.collapseToEnd()}function insertSecret(secret){const field=fields[fields.length-1];if(!(field instanceof HTMLInputElement)||!TEXT_TYPES.
test(field.type)){return obstacle("not_editable","is not a one-line field, and only those can take a secret")}if(focusedElement()!==field)return obstacle("rejec\
ted","does not keep the focus");markSecret(field);field.select();return document.execCommand("insertText",false,secret)}function hideWhatIsTyped(){const[field]=fields;
if(!(field instanceof HTMLInputElement))return obstacle("not_editable","is not a one-line field");markSecret(field);return true}function readField(){followFocus();
const present=fields.filter(isConnected);const replacement=present.length===0&&findReplacement();if(replacement)present.push(replacement);if(present.length===0)
return null;const[value,shown]=[present.map(valueOf).join(""),present.map(displayValue).join("")];return{value,shown,aroundBefore:textAround,around:textNear(present[0])}}
function textNear(field){const isWidget=outer=>outer.getElementsByTagName("*").length<200;const widget2=ancestorsOf(field).slice(1,4).filter(outer=>!(outer instanceof
HTMLFormElement)).findLast(isWidget);return widget2&&field instanceof HTMLInputElement?shownText(widget2):""}function followFocus(){const[current,focused]=[fields[fields.
length-1],focusedElement()];if(focused===current||isEditingHost(current)&&ancestorsOf(focused).includes(current))return null;if(focused&&isTextField(focused)&&!isReadOnly(
focused)){const takesOver=!isRendered(current)||continuesIn(current,focused);if(takesOver&&isSecret(current)&&focused instanceof HTMLInputElement)markSecret(focused);
if(!isRendered(current)){fields[fields.length-1]=focused;return null}if(takesOver){fields.push(focused);return null}}return focused&&focused!==document.body?describe(
focused):"the page"}function continuesIn(field,next){if(!(field instanceof HTMLInputElement&&next instanceof HTMLInputElement))return false;if(field.maxLength>0)
return field.value.length>=field.maxLength&&next.maxLength>0;const boxes=boxesAround(field);return field.value.length===1&&next.value.length<=1&&boxes[boxes.indexOf(
field)+1]===next}function hasNextBox(field){if(!(field instanceof HTMLInputElement)||field.value.length<Math.max(field.maxLength,1))return false;const boxes=boxesAround(
field);const next=boxes[boxes.indexOf(field)+1];return next!==void 0&&continuesIn(field,next)}function boxesAround(field){const fewest=field.maxLength>0?2:4;for(const outer of ancestorsOf(
field).slice(1,4)){const boxes=queryIn(outer,"input").filter(box=>box instanceof HTMLInputElement).filter(isVisible);if(boxes.length<fewest)continue;const isNarrow=box=>box.
maxLength>0||box.offsetWidth<=80;const areSiblings=outer===field.parentElement&&boxes.every(box=>box.offsetTop===field.offsetTop);return boxes.every(isNarrow)||
areSiblings&&boxes.every(box=>!box.labels?.length)?boxes:[]}return[]}function selectContents(field){if(field instanceof HTMLInputElement||field instanceof HTMLTextAreaElement)
field.select()}function isTextField(element){if(element instanceof HTMLInputElement)return TEXT_TYPES.test(element.type);return element instanceof HTMLTextAreaElement||
isEditingHost(element)||editContextOf(element)!==null}function fieldIn(element,mayDescend=FIELD_WIDGET.test(roleOf(element))){if(element instanceof HTMLSelectElement||
element instanceof HTMLInputElement&&hasNativePicker(element)){return element}if(isTextField(element))return element;if(!mayDescend)return null;const inner=childrenOf(
element).flatMap(child=>child instanceof Element&&fieldIn(child,true)||[]).filter(field=>isVisible(field)&&!matches(field,MANAGED_SELECT));return inner.find(field=>editorKind(
field))??inner.at(0)??null}function typingObstacle(field,text,isList2=false){if(isDisabled(field))return obstacle("disabled","is disabled");if(isReadOnly(field)&&
!isList2)return obstacle("read_only","is read-only");if(!isVisible(field))return obstacle("not_visible","is hidden");if(field instanceof HTMLInputElement&&field.
type==="number"&&!NUMBER.test(text)){return obstacle("invalid_value",`takes a number such as 12.5, not ${JSON.stringify(clip(collapseWhitespace(text),40))}`)}return null}
function chooseOption(id){const option=elementOf(id);const select2=option instanceof HTMLOptionElement?option.closest("select"):null;if(!(option instanceof HTMLOptionElement)||
!select2)return STALE_REF;trackField(select2);return typingObstacle(select2,"")??blockingOverlay(select2)??pickOptions(select2,[option])}function listImages(limit){const images=allRoots().flatMap(root=>[...root.querySelectorAll("img")]);const listed=images.map(({currentSrc,src,alt,naturalWidth,naturalHeight})=>({
src:currentSrc||src,alt:collapseWhitespace(alt),width:naturalWidth,height:naturalHeight}));return listed.filter(({src})=>src&&src!==location.href&&!src.startsWith(
"data:")).slice(0,limit)}var LIFETIME_MS=1e4;var burst=null;var listening=null;function beginBurst(length){endBurst();if(!tellHooks("guard-keys","on"))return false;burst={length,seen:0,
typed:0,keysDown:0,isHalted:false,expiresAt:performance.now()+LIFETIME_MS};listening=new AbortController;listenToHooks("key-ready",key=>admit(key,false),listening.
signal);listenToHooks("key-busy",key=>admit(key,true),listening.signal);return true}function admit(key,isPageBusy){const[type,time]=key.split(" ");if(!burst||Number(
time)>burst.expiresAt)return true;if(type==="keydown"&&burst.keysDown++===0){burst.isHalted||=isPageBusy&&burst.seen>0||!isReadyForNextKey();if(!burst.isHalted&&
++burst.typed===burst.length)reportToDaemon("last-stroke")}if(type==="keyup"&&--burst.keysDown===0&&++burst.seen===burst.length)endBurst();return!burst.isHalted}
function endBurst(){if(listening)tellHooks("guard-keys","off");listening?.abort();listening=null;return(hasBurstArrived()?burst?.typed:burst?.length)??0}function hasBurstArrived(){
return burst!==null&&burst.seen===burst.length}function wasBurstTyped(){return hasBurstArrived()&&!burst?.isHalted}var hasReceivedKey=false;function expectKey(){hasReceivedKey=false;for(const type of["keydown","keyup"])addEventListener(type,onKeyEvent,true);const target=keyTarget();
return canRunCallbacks&&target!==null&&!matches(target,":is(select, input):is(:open, [list])")}function receivedKey(){return hasReceivedKey}function onKeyEvent(){
hasReceivedKey=true}var CONTENT="a[href], button, input, select, textarea, iframe, embed, object, canvas, video, img, [role=button]";var LOADING=/^(?:loading|please wait|starting|connecting|initiali[sz]ing)\b.{0,40}$/i;
var MAX_SHELL_ELEMENTS=300;function isUndrawn(){const{body,scripts}=document;if(!body||scripts.length===0||body.getElementsByTagName("*").length>MAX_SHELL_ELEMENTS)
return false;const isShown2=element=>isVisible(element)&&boxOf(element).width>1;const isEmpty2=element=>!shownText(element)&&!queryIn(element,"*").some(inner=>inner.
shadowRoot||matches(inner,CONTENT)&&isShown2(inner));const isWaiting=element=>LOADING.test(shownText(element))||element.getAttribute("aria-busy")==="true"||isEmpty2(
element);const mains=queryAll("main, [role=main]").filter(isShown2);if(mains.length>0&&mains.every(isWaiting))return true;const text=unclobbered(body).innerText.
trim();if(LOADING.test(text)||body.getAttribute("aria-busy")==="true")return true;const hasShadowText=queryAll("*").some(element=>element.shadowRoot?.textContent?.
trim());const expectsMore=document.querySelector("script[src], body :not(script, style)")!==null;return!text&&expectsMore&&!hasShadowText&&!queryAll(CONTENT).some(
isShown2)}var FIELD_ROLE=/^(?:checkbox|combobox|listbox|radio|searchbox|slider|spinbutton|switch|textbox)$/;var MAX_LABEL=60;var MAX_LEVELS=4;function hintsFor(node,isBlank){
const isIcon=isBlank&&/^(?:button|clickable|link)$/.test(node.role);const isField=!node.name&&FIELD_ROLE.test(node.role);const label=isField||isIcon&&node.role!==
"link"?labelBeside(node):"";const hint=[label,isIcon?clueInMarkup(node.element):""].filter(Boolean).join(", ");return hint?[`hint=${JSON.stringify(hint)}`]:[]}function labelBeside(node){
const directions=/^(?:checkbox|radio|switch)$/.test(node.role)?[1,-1]:[-1];let inner=node;for(let level=0;inner.parent&&level<MAX_LEVELS;level++,inner=inner.parent){
const siblings=inner.parent.children;if(siblings.length>500)break;const index=siblings.indexOf(inner);const texts=directions.map(step=>nearestText(siblings,index+
step,step));const text=texts.find(Boolean);if(text)return text.length<=MAX_LABEL?text:"";if(texts.includes(null)||inner.parent.role==="row"||inner.parent.role===
"listitem")break}return FIELD_ROLE.test(node.role)?labelOfReplacedField(node.element):""}var labelsIn=oncePerTask(outer=>unclobbered(outer).querySelectorAll("la\
bel"));function labelOfReplacedField(field){const group=ancestorsOf(field).slice(1,2*MAX_LEVELS).find(outer=>labelsIn(outer).length>0);const label=group&&labelsIn(
group).length===1?labelsIn(group)[0]:null;const text=label?.control&&!isRendered(label.control)&&isRendered(label)?shownText(label):"";return text.length<=MAX_LABEL?
text:""}function nearestText(items,start,step){for(let index=start;index>=0&&index<items.length;index+=step){const item=items[index];if(typeof item!=="string"&&
item.actionable&&item.role!=="heading")return null;const text=typeof item==="string"?/[\p{L}\p{N}]/u.test(item)?collapseWhitespace(item):"":nearestText(item.children,
step>0?0:item.children.length-1,step);if(text!=="")return text}return""}function clueInMarkup(element){const parts=[element,...unclobbered(element).querySelectorAll(
"*")].slice(0,4);const clues=["href","data-testid","data-icon","id","src"].map(name2=>parts.map(part=>attribute(part,name2)));const classes=parts.map(part=>attribute(
part,"class")).reverse();const clue=[...clues.flat(),...classes].find(each=>each&&each.length>2&&!/^(?:data|javascript):/.test(each));const text=collapseWhitespace(
clue??"");return text.replace(/[?#].{40,}/,"").slice(-40)}var MAX_LINE=2e3;function itemsOf2(node,items=[]){for(const child of node.children){if(typeof child==="string"){if(/\S/.test(child))items.push(child.trim())}else if(isWrapper(
child)){itemsOf2(child,items)}else if(!isEmpty(child)){items.push(child)}}return items}function isWrapper({role,name:name2,actionable}){return!actionable&&(role===
""||!name2&&(role==="form"||role==="region"||role==="group"||role==="img"))}function isEmpty(node){if(node.actionable||node.value||/^(?:iframe|canvas|video|progressbar)$|cell$|header$/.
test(node.role)){return false}if(node.role==="img"&&node.name)return false;return node.children.every(child=>typeof child==="string"?!/\S/.test(child):isEmpty(child))}
function textOf2(node,shouldSkip,limit=Infinity){let text="";const add=from=>{for(const child of from.children){if(text.length>limit)return;if(typeof child==="s\
tring"){if(/\S/.test(child))text+=` ${child.trim()}`}else if(!shouldSkip(child)){if(child.role==="img")text+=` ${child.name}`;else add(child)}}};add(node);return collapseWhitespace(
text)}function hasOwnRow(node){return node.actionable||node.role==="iframe"}function controlsIn(node,found=[]){for(const child of node.children){if(typeof child===
"string")continue;if(hasOwnRow(child))found.push(child);else controlsIn(child,found)}return found}function containsText(whole,part){const normalize=text=>text.replace(
/\s+/g,"").toLowerCase();return whole===part||normalize(whole).includes(normalize(part))}function rowOf(node,depth,name2,text){const id=hasOwnRow(node)?idOf(node.
element):0;const frame=node.role==="iframe"?frameIds.get(node.element)??"":"";const hints=node.actionable&&!node.name?hintsFor(node,!name2&&!text&&controlsIn(node).
length===0):[];const states=hints.length>0&&!name2?[...node.states,...hints]:node.states;return[depth,node.role,name2,id,states,text,frame,unclippedValue(node)]}
function addTextRows(rows,depth,text){for(let start=0,end;start<text.length;start=end){end=start+MAX_LINE;if(end<text.length){const piece=text.slice(start,end);
const space=Math.max(piece.lastIndexOf(" "),piece.lastIndexOf("\n"));end=space>0?start+space+1:end-Number(/[\ud800-\udbff]$/.test(piece))}rows.push([depth,"text",
"",0,[],text.slice(start,end).trimEnd(),"",""])}}function fitsOnLine(text){return text.length<=MAX_LINE}var FIELDS2=":is(input, select, textarea, [role=combobox], [role=checkbox], [role=radio], [role=switch], [role=textbox])";var MAX_CLICKABLE_TEXT=300;var MAX_INNER_CONTROLS=2;
var MAX_SEGMENT_TEXT=20;function delegatesClicks(element){if(matches(element,"ul, ol, menu, table, thead, tbody"))return true;const children=childrenOf(element).
filter(child=>child instanceof Element||child.textContent?.trim());const[first]=children;if(children.length<3||!(first instanceof Element))return false;const isSegment=child=>{
const{length}=textIn(child);return child instanceof Element&&tagOf(child)===tagOf(first)&&length>0&&length<=MAX_SEGMENT_TEXT&&boxOf(child).top===boxOf(first).top};
return!(tagOf(element)==="tr"&&hasClickListener(element))&&children.every(isSegment)}function isSeparateClickTarget(element,control){if(isRootOrBody(element))return false;
if(element instanceof HTMLLabelElement&&element.control){return attribute(element.control,"aria-hidden")==="true"}const id=attribute(element,"id");if(id&&labelIdsIn(
rootOf(element)).has(id))return false;return control===""||hasClickListener(element)&&textIn(element)!==textIn(parentOf(element))}var labelIds=new Map;function labelIdsIn(root){
const idsOf=field=>matches(field,FIELDS2)&&attribute(field,"aria-labelledby")?.split(/\s+/)||[];const ids=labelIds.get(root)??new Set([...root.querySelectorAll(
"[aria-labelledby]")].flatMap(idsOf));labelIds.set(root,ids);return ids}function isClickable(node,pointer2){let[textLength,controls]=[0,0];for(const pending=[...node.
children];pending.length>0;){const child=pending.pop();if(typeof child==="string")textLength+=child.trim().length;else if(child.actionable)controls++;else for(const inner of child.
element instanceof HTMLLabelElement?controlsIn(child):child.children){pending.push(inner)}}const{width,height}=boxOf(node.element);if(node.role==="iframe"||textLength===
0&&(controls>0||width*height===0))return false;const isHandle=textLength===0&&width<=10&&height>=2*width;if(isHandle&&node.parent?.children.some(child=>Object(child).
role==="gridcell"))return false;const isItem2=controls<=MAX_INNER_CONTROLS||node.role==="row"||node.role==="listitem";return pointer2||textLength<=MAX_CLICKABLE_TEXT&&
isItem2}function textIn(node){return(node&&unclobbered(node).textContent?.trim())??""}var TOO_GENERAL=/^(?:\*|html|body|div|span|p|a|form|label|svg|img|main|section|nav|ul|table|input|button)$/i;var KEYED_ROWS=":is(tr, li, [role=row]):is([data-id\
], [data-key], [data-value], [data-href], [data-action])";var MAX_PER_SELECTOR=2e3;var MAX_SUGGESTIONS=200;function findDelegatedTargets(rootListens2){const targets=new Set;
const addMatches=(scope,selector)=>{const found=TOO_GENERAL.test(selector.trim())?[]:select(scope,selector);if(found.length<=MAX_PER_SELECTOR)for(const element of found)
targets.add(element)};let listens=rootListens2;askHooks("delegation",(owner,selectors)=>{listens||=!(owner instanceof Element);const scope=owner instanceof Element?
unclobbered(owner):document;for(const selector of new Set(JSON.parse(selectors)))addMatches(scope,String(selector))});if(listens)addMatches(document,KEYED_ROWS);
for(const item of suggestions())if(listens||ancestorsOf(item).some(hasClickListener))targets.add(item);return targets}function select(scope,selector){try{return[
...scope.querySelectorAll(selector.replace(/^\s*>/,":scope >"))]}catch{return[]}}function suggestions(){const field=focusedElement();if(!(field instanceof HTMLInputElement)||
!/^(?:text|search|email|url|tel)$/.test(field.type))return[];const{left,width,bottom}=boxOf(field);for(const gap of[8,24]){const path=ancestorsOf(elementAt({x:left+
Math.min(width/2,60),y:bottom+gap}));const below=path.filter(outer=>!contains(outer,field));const isList2=outer=>{const items=[...unclobbered(outer).children];const areAlike=items.
length>1&&items.every(item=>tagOf(item)===tagOf(items[0]));const isPopup=below.slice(below.indexOf(outer)).some(isOutOfFlow);return items.length<=MAX_SUGGESTIONS&&
(matches(outer,"ul, ol")||isPopup&&areAlike)};const list=below.findLast(isList2);if(list)return[...unclobbered(list).children]}return[]}function addFallbackContent(element,node){if(element.childElementCount<=1&&/\bbrowser\b/i.test(element.textContent)&&tagOf(element)==="canvas")return;for(const child of childrenOf(
element)){if(child instanceof Text)node.children.push(child.data.replace(/\s+/g," "));if(!(child instanceof Element)||NEVER_RENDERED.has(tagOf(child)))continue;
if(attribute(child,"hidden")!==null||attribute(child,"aria-hidden")==="true")continue;const name2=attribute(child,"aria-label")??attribute(child,"alt")??"";const inner={
role:roleOf(child),name:name2,element:child,parent:node,children:[],actionable:false,states:[],value:""};node.children.push(inner);addFallbackContent(child,inner)}}var indexIn=(element,name2)=>Number(attribute(element,name2))||0;function nodesWithRole(node,roles){return node.children.flatMap(child=>typeof child==="string"?
[]:roles.test(child.role)?[child]:nodesWithRole(child,roles))}function arrangeGrid(grid){const found=nodesWithRole(grid,/^row$/);if(found.length===0)return;const hasIndexes=found.
every(({element})=>indexIn(element,"aria-rowindex")>0);const merged=new Map;for(const part of found){const key=hasIndexes?indexIn(part.element,"aria-rowindex"):
part;const row=merged.get(key)??merged.set(key,part).get(key);if(row&&row!==part)adopt(row,[...row.children,...part.children])}const rows=sorted([...merged.values()],
hasIndexes?"aria-rowindex":null,"top");for(const row of rows){const cells=nodesWithRole(row,/cell$|header$/);const hasColumns=cells.every(({element})=>indexIn(element,
"aria-colindex")>0);const ordered=sorted(cells,hasColumns?"aria-colindex":null,"left");if(ordered.some((cell,index)=>cell!==cells[index]))replace(row,cells,ordered)}
if(rows.length!==found.length||rows.some((row,index)=>row!==found[index]))replace(grid,found,rows);const headers=rows.filter(row=>nodesWithRole(row,/^columnheader$/).
length>0).length;const total=indexIn(grid.element,"aria-rowcount");addCount(grid,rows.length-headers,total<0?total:total-headers,"rows");const columns=Math.max(
...rows.slice(0,50).map(row=>nodesWithRole(row,/cell$|header$/).length));addCount(grid,columns,indexIn(grid.element,"aria-colcount"),"columns")}function arrangeList(list){
const items=nodesWithRole(list,/^(?:listitem|option|treeitem|article)$/);if(items.length<2)return;const ordered=sorted(items,null,"top");if(ordered.some((item,index)=>item!==
items[index]))replace(list,items,ordered);if(list.role!=="tree")addCount(list,items.length,indexIn(items[0].element,"aria-setsize"),"items")}function sorted(nodes,index,edge){
const isPlaced=()=>nodes.length>1&&getComputedStyle(nodes[nodes.length-1].element).position==="absolute";if(!index&&!isPlaced())return nodes;const direction=edge===
"left"&&nodes[0]&&matches(nodes[0].element,":dir(rtl)")?-1:1;const keys=new Map(nodes.map(node=>[node,index?indexIn(node.element,index):direction*Math.round(boxOf(
node.element)[edge])]));return nodes.toSorted((a,b)=>Number(keys.get(a))-Number(keys.get(b)))}function replace(owner,old,ordered){const removed=new Set(old);for(const parent of new Set(
old.map(node=>node.parent??owner))){adopt(parent,parent.children.flatMap(child=>child===old[0]?ordered:removed.has(child)?[]:[child]))}}function adopt(parent,children){
parent.children=children;for(const child of children)if(typeof child!=="string")child.parent=parent}function addCount(node,shown,total,unit){if(total>=0&&total<=
shown)return;node.states.push(`${shown} of ${total<0?"more":total.toLocaleString("en")} ${unit}`);node.actionable=true}function pdfAddressOf(element){const isEmbedding=element instanceof HTMLEmbedElement||element instanceof HTMLIFrameElement;const url=isEmbedding?element.src:element instanceof
HTMLObjectElement?element.data:"";return attribute(element,"type")==="application/pdf"||/^[^?#]*\.pdf(?:[?#]|$)|^data:application\/pdf/i.test(url)?url:""}function embeddedPdfs(){
const elements=queryAll("embed, object, iframe").filter(element=>isRendered(element));return[...new Set(elements.flatMap(element=>pdfAddressOf(element)||[]))]}async function fetchFile(url,maxBytes){
try{const response=await fetch(url);const reader=response.ok?response.body?.getReader():null;if(!reader)return null;const chunks=[];for(let size=0,next;!(next=await reader.
read()).done;chunks.push(next.value)){if((size+=next.value.length)>maxBytes)return reader.cancel().then(()=>null)}const encoder=new FileReader;encoder.readAsDataURL(
new Blob(chunks));await new Promise(resolve=>encoder.addEventListener("loadend",resolve));return String(encoder.result).split(",")[1]}catch{return null}}var OFFSCREEN_PX=-999;function clipStateOf(element,style,overflow,outer){if(isRootOrBody(element))return"";const{position}=style;const escapes=position==="fixed"||
position==="absolute"&&outer==="clipped";let isClipped=outer!==""&&!escapes;if(!isClipped&&overflow!=="visible"&&element instanceof HTMLElement){isClipped=unclobbered(
element).clientWidth===0||unclobbered(element).clientHeight===0}isClipped||=position!=="static"&&isOffscreen(element,style);if(!isClipped&&isScaledToZero(style))
return"contained";if(!isClipped)return"";return position!=="static"||outer==="contained"?"contained":"clipped"}function isScaledToZero({transform,scale}){if(transform===
"none")return/^0(?: |$)| 0$/.test(scale);const{a,b,c,d}=new DOMMatrix(transform);return a*d===b*c}function isOffscreen(element,{position,left,direction}){if(position===
"relative"||position==="sticky"){return parseFloat(left)<=OFFSCREEN_PX&&boxOf(element).right<=0}const box=boxOf(element);if(!(element instanceof HTMLElement)||box.
width===0||box.height===0)return false;if(position==="fixed"){const isOutside=box.right<=0||box.bottom<=0||box.left>=innerWidth||box.top>=innerHeight;return isOutside&&
unclobbered(element).offsetParent===null}const isLeftOfPage=box.right<=0&&direction==="ltr"&&ancestorsOf(element).every(outer=>unclobbered(outer).scrollLeft===0);
return isLeftOfPage||box.bottom<=0&&unclobbered(element).offsetTop<=OFFSCREEN_PX}function overlayInFront(){const ancestors=ancestorsOf(elementAt({x:innerWidth/2,
y:innerHeight/2}));const outermost=ancestors.findLastIndex(element=>getComputedStyle(element).position==="fixed");return outermost>=0&&unclobbered(ancestors[outermost]).
querySelector("button, a[href], input")?ancestors.slice(0,outermost+1):[]}function willFadeIn(element,style){const fades=/\b(?:all|opacity)\b/.test(style.transitionProperty)&&
/[1-9]/.test(style.transitionDuration);const isInFlow=style.position!=="absolute"&&style.position!=="fixed";const isPlaying=animationsOf(element).some(({playState})=>playState===
"running");return isPlaying||fades&&isInFlow&&boxOf(element).top>=innerHeight}function hasVisibleLabel(element){if(!(element instanceof HTMLInputElement)||!/^(?:checkbox|radio|file)$/.
test(element.type))return false;return labelsOf(element).some(label=>isRendered(label,{visibilityProperty:true})&&boxOf(label).width>1)}var LEAF_TAGS=setOf("audio embed frame iframe img input meter progress textarea video");var ORDINARY_TAGS=setOf("a b code dd div dl dt em i li ol p pre section \
span strong table tbody td tr ul");var ORDINARY_DISPLAYS=setOf(`block flex grid inline inline-block list-item table table-cell table-row
  table-row-group`);var MIN_CANVAS_PX=100;var pageInfo;function buildTree(start=topModal()??document.documentElement,wanted=null){const root=newNode(start??document.
documentElement,"",null);labelIds.clear();withGeneratedText(generating=>{const[editors,delegated]=[findEditors(),findDelegatedTargets(rootListens)];pageInfo={generating,
overlay:overlayInFront(),focused:focusedElement(),editors,delegated,wanted};if(start){const none={transparent:false,pointer:false,delegated:false,inEditor:false};
visit(start,root,{...none,clipState:"",control:""},false)}});return root}function visit(element,parent,outer,isInOrdinary){const tag=tagOf(element);if(NEVER_RENDERED.
has(tag))return;const isPlain=!hasAttributes(element);if(!isPlain&&attribute(element,"inert")!==null)return;if(!isPlain&&attribute(element,"aria-hidden")==="tru\
e"&&!pageInfo.overlay.includes(element))return;if(tag==="input"&&!outer.clipState&&hasVisibleLabel(element)){return void addNode(element,roleOf(element),parent)}
const editorInput=pageInfo.editors.get(element);if(editorInput)addEditor(element,editorInput,parent);if(editorInput===element||outer.inEditor&&[...pageInfo.editors.
values()].includes(element))return;if(tag==="textarea"&&element===pageInfo.focused)return void addNode(element,roleOf(element),parent);const style=getComputedStyle(
element);const{display}=style;const isOrdinary=ORDINARY_TAGS.has(tag)&&ORDINARY_DISPLAYS.has(display);if(display==="none"||!(isOrdinary&&isInOrdinary)&&display!==
"contents"&&!isRendered(element))return;if(tag==="br")return void addNode(element,"",parent);const isInline=display==="inline"||display==="contents"||display.endsWith(
"math")&&tag!=="math";const overflow=isInline?"visible":style.overflowY;const clipState=isInline?outer.clipState:clipStateOf(element,style,overflow,outer.clipState);
const inEditor=outer.inEditor||editorInput!==void 0;const transparent=outer.transparent||inEditor||style.opacity==="0"&&!willFadeIn(element,style);const pointer2=style.
cursor==="pointer";const isVisible2=!clipState&&style.visibility==="visible";let role=isVisible2?roleOf(element):"";if(transparent&&(!CONTROL_ROLES.has(role)||style.
pointerEvents==="none"))role="";if(role==="iframe"&&Math.min(element.clientWidth,element.clientHeight)<=1)return;if(isVisible2&&tag==="object"&&(frameIds.has(element)||
pdfAddressOf(element)))role="iframe";const isControl=CONTROL_ROLES.has(role);const hasListener=hasClickListener(element);const isNamedTarget=pageInfo.delegated.
has(element)||!isPlain&&isGridCell(element,role);const hasClickHint=hasListener||isNamedTarget||pointer2&&!outer.pointer||outer.delegated;const isItem2=isNamedTarget&&
(role==="row"||role==="listitem");const delegates=hasClickHint&&!isItem2&&!isControl&&!outer.control&&delegatesClicks(element);const mayBeClickable=hasClickHint&&
isVisible2&&!transparent&&!isControl&&!delegates&&isSeparateClickTarget(element,outer.control);const scrolls=isVisible2&&!isControl&&(overflow==="auto"||overflow===
"scroll")&&hasMoreToScroll(element);const needsNode=role!==""||mayBeClickable||tag==="label"||!(isInline||display.startsWith("inline"));const node=needsNode||scrolls||
element===pageInfo.wanted?addNode(element,role,parent):parent;if(element instanceof HTMLSelectElement)return isControl?addOptions(element,node):void 0;if(element instanceof
HTMLImageElement&&element.useMap&&isVisible2)addAreas(element,parent);if(tag==="canvas")addCanvas(element,node,isVisible2&&!transparent);else if(!LEAF_TAGS.has(
tag)&&role!=="iframe"&&!(isControl&&isEditingHost(element))){const control=isControl&&role!=="listbox"?role:outer.control;const isSame=clipState===outer.clipState&&
transparent===outer.transparent&&pointer2===outer.pointer&&delegates===outer.delegated;const scope=isSame&&control===outer.control&&!editorInput?outer:{clipState,
transparent,pointer:pointer2,delegated:delegates,inEditor,control};const gap=node===parent&&!isInline?" ":"";addText(node,gap);if(tag==="sup"&&!control&&/\d$/.test(
lastText(node)))addText(node,"^");if(isInline||style.contentVisibility!=="hidden"){visitChildren(element,node,style,isVisible2&&!transparent,scope,isOrdinary)}addText(
node,gap)}if(mayBeClickable&&isClickable(node,pointer2))makeActionable(node,"clickable");if(scrolls)makeActionable(node,"region").states.push("scrollable");if(element===
pageInfo.wanted)makeActionable(node,"group");if(!isPlain&&role)arrange(node)}function addEditor(surface,input,parent){const node=addNode(input,"textbox",parent);
node.name||=nameOf(surface,"textbox")}function arrange(node){if(attribute(node.element,"role")===null&&attribute(node.element,"aria-rowcount")===null)return;if(/^(?:grid|treegrid|table)$/.
test(node.role))arrangeGrid(node);else if(/^(?:list|listbox|tree|feed)$/.test(node.role))arrangeList(node)}function isGridCell(element,role){if(role!=="gridcell"&&
role!=="columnheader")return false;const grid=closest(element,"[role=grid], [role=treegrid]");if(!grid||attribute(element,"tabindex")!==null)return grid!==null;
return role==="gridcell"&&(rootListens||ancestorsOf(element).some(hasClickListener))}function addCanvas(canvas,node,isVisible2){if(!isVisible2||node.element!==canvas)
return;addFallbackContent(canvas,node);for(const child of node.children.filter(each=>typeof each!=="string")){arrange(child);child.actionable=false}node.actionable||=
Math.min(canvas.clientWidth,canvas.clientHeight)>=MIN_CANVAS_PX}function visitChildren(element,node,style,showsText,scope,isOrdinary){const children=contentsOf(
element);const rendersChildren=isOrdinary&&typeof children[0]==="object"&&style.content==="normal";const hasText2=showsText&&!(element instanceof HTMLDetailsElement&&
!element.open);const generates=hasText2&&(children.length===0&&mayGenerateText(element)||pageInfo.generating.has(element));if(generates)addText(node,generatedText(
element,"::before"));let previous=null;let keepsSpace,hasSize;for(const child of children){if(typeof child==="string"||child instanceof Text){previous=null;if(!hasText2)
continue;const data=typeof child==="string"?child:child.data;const isBlank=!/\S/.test(data);if(isBlank&&typeof node.children.at(-1)!=="string")continue;if(/\n| {2}/.
test(data)&&(keepsSpace??=style.whiteSpaceCollapse!=="collapse"))addText(node,data);else if(isBlank)addText(node," ");else if(hasSize??=style.fontSize!=="0px"){
addText(node,/[^\S ]| {2}/.test(data)?data.replace(/\s+/g," "):data)}}else if(child instanceof Element){if(previous&&/[\p{L}\p{N}]$/u.test(lastText(node))&&isSpacedFrom(
previous,child))addText(node," ");visit(child,node,scope,rendersChildren);previous=child}else{previous=null}}if(generates)addText(node,generatedText(element,"::\
after"))}function lastText({children}){const last=children.at(-1);return typeof last==="string"?last.slice(-2):""}function isSpacedFrom(left,right){if(!/^[\p{L}\p{N}]/u.
test(unclobbered(right).textContent))return false;const[before2,after]=[getComputedStyle(left),getComputedStyle(right)];return[before2.marginRight,before2.paddingRight,
after.marginLeft,after.paddingLeft].some(gap=>parseFloat(gap)>2)}function newNode(element,role,parent){return{role,name:"",element,parent,children:[],actionable:false,
states:[],value:""}}function addNode(element,role,parent){const node=newNode(element,role,parent);parent.children.push(node);if(!role)return node;node.name=nameOf(
element,role);node.actionable=CONTROL_ROLES.has(role)||(role==="video"||role==="audio")&&matches(element,"[controls]")||attribute(element,"role")!==null&&/^(?:button|link)$/.
test(implicitRole(element));if(role==="iframe"&&pdfAddressOf(element))node.states.push("PDF");if(node.actionable||role==="meter"||role==="progressbar"){node.states=
statesOf(element,role);node.value=displayValue(element);const placeholder=node.value?"":placeholderOf(element);if(placeholder&&placeholder!==node.name)node.states.
push(`placeholder=${JSON.stringify(placeholder)}`)}else if(role==="heading"){node.states.push(`level=${Number(attribute(element,"aria-level")??tagOf(element)[1])||
2}`)}else if(element instanceof HTMLOListElement){node.states.push(element.start===1?"ordered":`ordered from ${element.start}`)}else if(element instanceof HTMLTableCellElement&&
element.rowSpan+element.colSpan>2){node.states.push(`rows=${element.rowSpan} columns=${element.colSpan}`)}else if(attribute(element,"aria-selected")==="true"&&role!==
"tabpanel"){node.states.push("selected")}return node}function addText({children},text){const last=children.at(-1);if(typeof last==="string"){children[children.length-
1]+=last.endsWith(" ")&&/^ (?! )/.test(text)?text.slice(1):text}else if(text){children.push(text)}}function addOptions(select2,node){for(const option of select2.
options){if(getComputedStyle(option).display!=="none")addNode(option,"option",node)}}function addAreas(image,parent){const map=[...rootOf(image).querySelectorAll(
"map")].find(({name:name2})=>`#${name2}`===image.useMap);for(const area of map?.querySelectorAll("area[href]")??[])addNode(area,"link",parent)}function hasMoreToScroll(element){
return element!==document.scrollingElement&&unclobbered(element).scrollHeight>unclobbered(element).clientHeight+20}function makeActionable(node,role){if(!node.actionable)
node.states=[...new Set([...node.states,...statesOf(node.element,role)])];node.actionable=true;node.role||=role;node.name||=nameOf(node.element,node.role);return node}var ROWS_AND_CARDS=`${ITEMS}, article, [role=article]`;var TITLES="h1, h2, h3, h4, h5, h6, [role=heading], legend, caption, summary";var CLIPPED_AT=[60,120,300];
var MAX_LISTED=10;var MAX_SORTED=2e3;var MAX_TEXT=1e4;var[EXACT,RESPELLED,LOOSE]=[0,1,2];function locate(steps,asData=false){if(steps.some(step=>"css"in step&&!isSelector(
step.css)))return null;const nodes=allNodes();const frames=new Map(nodes.flatMap(({role,element})=>role==="iframe"?[[element,EXACT]]:[]));const found=steps.map(
step=>matchesOf(step,nodes));const nodesByElement=new Map(nodes.map(node=>[node.element,node]));return steps.map((_,first)=>{let current=best(found[first]);const entered=[
...frames.keys()].map(frame=>({frame,step:first}));let reached=first+Number(current.size>0);const wholeSteps=sharedRank(current)<LOOSE?[first]:[];for(let step=first+
1;step<steps.length&&current.size>0;step++){const scopes=current;current=best(near(scopes,found[step]));const within=[...frames.keys()].filter(frame=>[...scopes.
keys()].some(each=>contains(each,frame)));const beside=current.size+within.length>0?[]:near(scopes,frames).keys();for(const frame of[...within,...beside])entered.
push({frame,step});reached+=Number(current.size>0);if(sharedRank(current)<LOOSE)wholeSteps.push(step)}if(asData)current=new Map([...current].filter(([element])=>isShown(
element)));const ordered=[...current.keys()].slice(0,MAX_SORTED).sort(byDocumentOrder);const listed=ordered.slice(0,asData?MAX_SORTED:MAX_LISTED);return{count:current.
size,rank:sharedRank(current),wholeSteps,reached,matches:listed.map(element=>(asData?withContent:candidate)(element,nodesByElement.get(element))),similar:reached<
steps.length?similarTo(steps[reached],nodes):[],frames:entered.map(({frame,step})=>[frameIds.get(frame)??"",step])}})}function allNodes(){const nodes=[buildTree()];
for(const node of nodes)for(const child of node.children)if(typeof child!=="string")nodes.push(child);return nodes}function namesOnly(steps,element,nodes){const found=steps.
map(step=>matchesOf(step,nodes));const last=found.slice(1).reduce((scopes,candidates2)=>best(near(scopes,candidates2)),best(found[0]));return last.size===1&&last.
has(element)}function leadsTo(scope,element){return isShown(scope)&&near(new Map([[scope,EXACT]]),new Map([[element,EXACT]])).size>0}function matchesOf(step,nodes){
if("css"in step)return byCss(step.css);if("role"in step)return byRole(step,nodes);if("text"in step)return byText(step,nodes);const element=elementOf(step.element);
return new Map(element?[[element,EXACT]]:[])}function similarTo(step,nodes){const name2="role"in step?step.name:null;const controls=name2?nodes.filter(node=>node.
actionable&&hasPhrase(spelledName(node),name2)):[];const others=controls.map(node=>[node.role,spelledName(node)]).filter(([role,spelled])=>spelled.length<=120&&
!("role"in step&&role===step.role&&spelled===name2));return others.slice(0,MAX_LISTED)}function candidate(element,node){const name2=node&&spelledName(node)||shownText(
element);const row=ancestorsOf(element).slice(1,8).find(outer=>shownText(outer)!==shownText(element));return{element:idOf(element),role:node?.role||roleOf(element)||
describe(element).split(" ")[0].replace(/[<>]/g,""),name:name2.slice(0,1e3),context:row&&row!==document.body?shownText(row).slice(0,1e3):""}}function withContent(element,node){
const link=closest(element,"a[href], area[href]");const content={text:clip(shownText(element),MAX_TEXT),value:node?.value||element instanceof HTMLInputElement||
element instanceof HTMLTextAreaElement?isSecret(element)?displayValue(element):clip(valueOf(element),MAX_TEXT):void 0,href:link instanceof HTMLAnchorElement||link instanceof
HTMLAreaElement?link.href:void 0,checked:checkedState(element)??void 0,disabled:isDisabled(element)||void 0};const name2=node?.role?clip(spelledName(node),MAX_TEXT):
"";return{element:idOf(element),role:node?.role||roleOf(element),name:name2,context:"",content}}function sharedRank(ranked){return ranked.values().next().value??
LOOSE}function best(ranked){const top2=[EXACT,RESPELLED,LOOSE].find(rank=>[...ranked.values()].includes(rank));return new Map([...ranked].filter(([,rank])=>rank===
top2))}function near(scopes,candidates2){const under=new Map;const paths=new Map([...candidates2.keys()].map(element=>[element,ancestorsOf(element)]));for(const[
element,outers]of paths){for(const outer of outers)under.get(outer)?.push(element)??under.set(outer,[element])}const found=new Map;for(const[scope,rank]of scopes){
const path=ancestorsOf(scope);const edge=path.findIndex(outer=>matches(outer,ROWS_AND_CARDS)||frameIds.has(outer));const levelOf=rank2=>path.findIndex((outer,index)=>(edge<
0||index<=edge)&&under.get(outer)?.some(element=>Number(candidates2.get(element))<=rank2));const level=edge>=0&&levelOf(RESPELLED)>=0?levelOf(RESPELLED):levelOf(
LOOSE);if(level<0)continue;const title=closest(scope,TITLES);const isTitle=rank!==LOOSE&&title!==null&&shownText(title)===shownText(scope);for(const element of under.
get(path[level])??[]){const outers=paths.get(element)??[];const branch=outers.slice(0,outers.indexOf(path[level]));const isOtherItem=outer=>matches(outer,ROWS_AND_CARDS)&&
(edge<0||tagOf(outer)===tagOf(path[edge]))&&hasOtherText(outer,element);const isInOtherItem=()=>areSeparateItems(path[level-1],branch[branch.length-1])||!isTitle&&
branch.slice(1).some(isOtherItem);if(level===0||branch.length===0||!isInOtherItem())found.set(element,candidates2.get(element)??LOOSE)}}return found}function areSeparateItems(own,other){
if(tagOf(own)!==tagOf(other)||matches(own,CELLS))return false;const classOf=element=>unclobbered(element).classList[0];if(classOf(own)!==classOf(other)&&!isStriped(
parentOf(own)??own))return false;const[a,b]=[knownBoxOf(own),knownBoxOf(other)];const areColumns=a.top<b.bottom&&b.top<a.bottom&&Math.max(a.height,b.height)<80;
const hasOwnText=hasTextOutsideControls(other);const hasSameShape=unclobbered(own).firstElementChild!==null&&unclobbered(own).firstElementChild?.tagName===unclobbered(
other).firstElementChild?.tagName;return hasSameShape?!areColumns||hasOwnText:hasOwnText&&!areColumns}var knownBoxOf=oncePerTask(boxOf);var hasTextOutsideControls=oncePerTask(
element=>textNodesIn(element).some(({data,parentElement})=>/[\p{L}\p{N}]/u.test(data)&&!(parentElement&&closest(parentElement,"button, a, select, [role=button]"))));
var isStriped=oncePerTask(list=>{const classes=[...unclobbered(list).children].map(child=>unclobbered(child).classList[0]);return classes.length>2&&classes.every(
(name2,index)=>name2===classes[index%2])});function isSelector(selector){try{return!document.createDocumentFragment().querySelector(selector)}catch{return false}}
function byCss(selector){const elements=allRoots().flatMap(root=>[...root.querySelectorAll(selector)]);return new Map(elements.map(element=>[element,isShown(element)?
EXACT:LOOSE]))}function byRole({role,name:name2},nodes){const rankOf=node=>{if(name2===null)return EXACT;const spelled=spelledName(node);const rank=rankOfWhole(
spelled,name2);if(rank!==null)return rank;if(CLIPPED_AT.some(limit=>clipPlainly(spelled,limit)===name2))return EXACT;if(CONTROL_ROLES.has(role))return!node.name&&
rankOfWhole(labelBeside(node),name2)!==null?LOOSE:null;return!node.name&&hasPhrase(textOf2(node,()=>false,2e3),name2)?LOOSE:null};return new Map(nodes.flatMap(node=>{
const rank=node.role===role?rankOf(node):null;return rank===null?[]:[[node.element,rank]]}))}function spelledName(node){if(node.name||node.role==="combobox")return node.
name;return textOf2(node,node.role==="heading"?()=>false:hasOwnRow,2e3)}function textToMatch(element){return collapseWhitespace(searchText(element,()=>false)??"")}
function searchText(element,isMatch){if(NEVER_RENDERED.has(tagOf(element))||element instanceof HTMLTextAreaElement)return"";const{display}=getComputedStyle(element);
if(display==="none"||attribute(element,"inert")!==null)return"";let[own,hasMatch]=["",false];for(const child of childrenOf(element)){const inner=child instanceof
Element?searchText(child,isMatch):child instanceof Text?child.data:"";hasMatch||=inner===null;own+=inner??" "}if(isMatch(element,collapseWhitespace(own))||hasMatch)
return null;return display==="inline"&&tagOf(element)!=="br"?own:` ${own} `}function byText({text,exact},nodes){const found=new Map;const add=(element,rank)=>rank!==
null&&found.set(element,Math.min(rank,found.get(element)??LOOSE));const controls=new Set(nodes.flatMap(node=>node.actionable&&CONTROL_ROLES.has(node.role)?node.
element:[]));const wanted=text.toLowerCase();searchText(topModal()??document.documentElement,(element,shown)=>{if(!shown.toLowerCase().includes(wanted)||!isShown(
element))return false;const rank=rankOfWhole(shown,text)??(!exact&&hasPhrase(shown,text)?LOOSE:null);add(controlFor(element,controls),rank);return rank!==null});
const rankOfShownText=Math.min(...new Set(found.values()),LOOSE);for(const{element,name:name2}of nodes){const rank=controls.has(element)?rankOfWhole(name2,text):
null;if(rank!==null&&(rank<rankOfShownText||matches(element,"input[type=submit], input[type=button]"))){add(element,rank)}}return found}function controlFor(element,controls){
for(const outer of ancestorsOf(element)){const control=outer instanceof HTMLLabelElement?outer.control:outer;if(control&&controls.has(control))return/^(?:listbox|textbox)$/.
test(roleOf(outer))?element:control}return element}function rankOfWhole(shown,wanted){if(shown===wanted)return EXACT;const spellings=[shown,shown.replace(/^\* ?/,
"").replace(/[*: ]{1,4}$/,"")];return spellings.some(spelling=>spelling.toLowerCase()===wanted.toLowerCase())?RESPELLED:null}function hasPhrase(text,phrase){const[
whole,part]=[text.toLowerCase(),phrase.toLowerCase()];const isJoined=pair=>/^[\p{L}\p{N}]{2}$/u.test(pair)&&!/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.
test(pair);for(let at=whole.indexOf(part);at>=0;at=whole.indexOf(part,at+1)){const end=at+part.length;if(!isJoined(whole.slice(Math.max(at-1,0),at+1))&&!isJoined(
whole.slice(end-1,end+1)))return true}return false}function isShown(element){if(element instanceof HTMLOptionElement)return isRendered(element.closest("select")??
element);const isThere=isVisible(element)||getComputedStyle(element).display==="contents";const isLarge=box=>box.width>1&&box.height>1&&box.right+scrollX>-999;return isThere&&
renderedBoxes(element).some(isLarge)}function byDocumentOrder(a,b){return unclobbered(a).compareDocumentPosition(b)&Node.DOCUMENT_POSITION_FOLLOWING?-1:1}var MARKUP_ATTRIBUTES=["id","class","role","href","src","data-src","alt","width","height","colspan","rowspan","start","type","name","property","content","itempr\
op","itemtype","encoding","alttext","aria-hidden","aria-label","aria-expanded","aria-haspopup"];var CONTENT_TAGS=new Map([["form","div"],["fieldset","div"],["le\
gend","p"],["label","span"]]);var VOID_ELEMENTS=new Set(["area","base","br","col","embed","hr","img","input","link","meta","source","wbr"]);function escapeMarkup(text){
return text.replaceAll("&","&amp;").replaceAll("<","&lt;").replaceAll('"',"&quot;")}function belongsInMarkup(element,asShown){const tag=tagOf(element);if(["head",
"title","meta","base","body","br","annotation","option","script"].includes(tag))return true;const oneClickAway=asShown?"details *":"[role=tabpanel], details *, \
[role=tabpanel] *";if(matches(element,oneClickAway))return tag!=="style";const isTabPanel=asShown&&matches(element,"[role=tabpanel]");if(isTabPanel&&getComputedStyle(
element).visibility!=="visible")return false;return isRendered(element)||getComputedStyle(element).display==="contents"}function shownMarkup(element,editorInput){
const block=text2=>`<pre>
${escapeMarkup(text2)}</pre>`;if(editorInput||element instanceof HTMLTextAreaElement){const field=editorInput??element;return`<div data-shown-field>${block(isSecret(
field)?displayValue(field):valueOf(field))}</div>`}if(element instanceof HTMLInputElement&&element.type==="hidden")return"";if(element instanceof HTMLInputElement||
element instanceof HTMLSelectElement){const checked=checkedState(element);const value=isSecret(element)?displayValue(element):valueOf(element);return`<span data\
-shown-field> ${checked===null?escapeMarkup(value):checked?"\u2611":"\u2610"} </span>`}if(!(element instanceof HTMLElement)||matches(element,"pre, pre *, script\
, head *"))return null;if(getComputedStyle(element).whiteSpaceCollapse==="collapse")return null;const text=drawnText(element)??unclobbered(element).innerText;const isIndented=/\n[ \t\u00a0]+\S/.
test(text)&&!unclobbered(element).querySelector("a[href], p, ul, ol, table");return isIndented?block(text):null}function renderedHtml(limit,asShown){const editors=asShown?
findEditors():new Map;let html="<!doctype html>";const pending=[document.documentElement];for(let next;html.length<=limit&&(next=pending.pop());){if(typeof next===
"string"){html+=next}else if(next instanceof Text){const script=next.parentNode instanceof HTMLScriptElement?next.parentNode:null;if(!script)html+=escapeMarkup(
next.data);else if(script.type==="application/ld+json")html+=next.data.replaceAll("<","\\u003c")}else if(next instanceof Element&&belongsInMarkup(next,asShown)){
const element=next;const shown=asShown?shownMarkup(element,editors.get(element)):null;html+=shown??"";if(shown!==null)continue;const tag=asShown&&CONTENT_TAGS.get(
tagOf(element))||tagOf(element);const given=MARKUP_ATTRIBUTES.map(name2=>[name2,attribute(element,name2)?.slice(0,4096)]);html+=`<${tag}${given.map(([name2,value])=>value?
` ${name2}="${escapeMarkup(value)}"`:"").join("")}>`;if(!VOID_ELEMENTS.has(tag))pending.push(`</${tag}>`);for(const child of childrenOf(element).reverse())pending.
push(child)}}return{html:html.slice(0,limit),isCut:html.length>limit}}var ALERTS="[role=alert], [role=status], [role=alertdialog]";var LIVE_REGIONS=`${ALERTS}, output, [aria-live=polite], [aria-live=assertive]`;var INVALID_FIELDS="\
[aria-invalid=true]";var MESSAGE_NAME=/error|invalid|flash|toast|snackbar|alert|success|warning/i;var HIDING_CLASS=/hid(?:e|den)|d-none|invisible|opacity-0/i;var SHOWING_CLASS=/\b(?:show|shown|visible|open)\b/i;
var NOT_A_MESSAGE=`a, button, [role=button], label:not(.error), pre, code, [contenteditable], [role=code],
  [role=grid], nav`;var FIELD_PARTS="input, textarea, select, label:not(.error), [role=combobox], [role=slider], [role=switch]";var MAX_MESSAGES=5;var MAX_MESSAGE_CHARS=300;
var MAX_CHANGED_ELEMENTS=300;var MAX_SCANNED_ELEMENTS=1e3;var watch=null;var observer=new MutationObserver(noteChanges);function watchMessages(target=focusedElement()){
const form=ancestorsOf(target).find(outer=>matches(outer,"form, dialog, [role=dialog]"))??null;const before2=messagesOf([...queryAll(`${LIVE_REGIONS}, ${INVALID_FIELDS}`),
...unmarkedMessagesIn(form)]);watch={before:before2,changed:new Set,form,isSubmission:false,invalid:null};observer.disconnect();const attributes={attributeFilter:[
"class","style","hidden"],attributeOldValue:true};observer.observe(document,{subtree:true,childList:true,characterData:true,...attributes});for(const type of["c\
lick","keydown","invalid"])addEventListener(type,noteSubmission,true)}function noteSubmission(event){const[target]=event.composedPath();if(!watch||!(target instanceof
Element))return;if(event.type==="invalid")watch.invalid??=target;else if(event instanceof KeyboardEvent)watch.isSubmission||=event.key==="Enter"&&matches(target,
"input");else watch.isSubmission||=closest(target,"button:not([type=button], [type=reset]), [type=submit]")!==null}function noteChanges(records){for(const{target,
addedNodes,type}of records.filter(each=>!each.attributeName||mayReveal(each))){for(const node of type==="childList"?addedNodes:[target]){const element=node instanceof
Element?node:node.parentElement;if(!watch||watch.changed.size>=MAX_CHANGED_ELEMENTS)return observer.disconnect();if(element)watch.changed.add(element)}}}function mayReveal({
target,attributeName,oldValue}){if(!(target instanceof Element)||attribute(target,String(attributeName))===oldValue)return false;const old=oldValue??"";if(attributeName===
"class"){const isShownNow=SHOWING_CLASS.test(attribute(target,"class")??"")&&!SHOWING_CLASS.test(old);return isNamedAsMessage(target)&&(isShownNow||HIDING_CLASS.
test(old)||!MESSAGE_NAME.test(old))}const wasHidden=attributeName==="hidden"?oldValue!==null:/display: ?none|visibility: ?hidden/.test(old);return wasHidden&&(watch?.
isSubmission||isNamedAsMessage(target)||isRedText(target))}function takeMessages(){const said=messagesSoFar();stopWatchingMessages();return said}function stopWatchingMessages(){
observer.disconnect();watch=null}function messagesSoFar(){noteChanges(observer.takeRecords());if(!watch)return{messages:[],refusal:""};const{before:before2,form,
isSubmission,invalid}=watch;const changed=[...watch.changed].filter(isConnected);const now=messagesOf([...queryAll(`${LIVE_REGIONS}, ${INVALID_FIELDS}`),...unmarkedMessagesIn(
form),...changed.flatMap(element=>isShort(element)?unmarkedMessagesIn(element):[])]);const isCaused=([element,text])=>before2.get(element)!==text||isSubmission&&
changed.some(inner=>unclobbered(element).contains(inner))||isSubmission&&form!==null&&unclobbered(form).contains(element)&&isComplaint(element);const isOld=text=>!isSubmission&&
[...before2].some(([element,old])=>old===text&&!isConnected(element));const messages=shortList([...now].filter(isCaused).map(([,text])=>text).filter(text=>!isOld(
text)));const isRefused=isSubmission&&invalid!==null&&invalid===focusedElement();return{messages,refusal:isRefused?`${describe(invalid)}: ${Reflect.get(invalid,
"validationMessage")}`:""}}function messagesOfNewPage(answersForm){const named=answersForm?queryAll("[class]").filter(isNamedAsMessage).filter(isPlainText):[];return{
messages:shortList([...messagesOf([...queryAll(`${ALERTS}, ${INVALID_FIELDS}`),...named]).values()])}}function messagesOf(elements){const messages=new Map;for(const element of elements.
slice(0,MAX_SCANNED_ELEMENTS).filter(isVisible)){if(attribute(element,"aria-live")==="off")continue;const text=matches(element,INVALID_FIELDS)?complaintAbout(element):
shownText(element);if(/[\p{L}\p{N}]/u.test(text))messages.set(element,text)}return messages}function complaintAbout(field){const reasons=["aria-errormessage","a\
ria-describedby"].map(name2=>referencedBy(field,name2).filter(isVisible).map(shownText).join(" "));const reason=reasons.find(Boolean);return reason?`${describe(
field)}: ${reason}`:`${describe(field)} is marked as invalid`}function unmarkedMessagesIn(root){const elements=root?[root,...queryIn(root,":not(option, svg *)")]:
[];if(elements.length>MAX_SCANNED_ELEMENTS)return[];return elements.filter(element=>(isNamedAsMessage(element)||isRedText(element))&&isPlainText(element))}function isComplaint(element){
return matches(element,`[role=alert], ${INVALID_FIELDS}, [class*=error i], [class*=invalid i]`)||isRedText(element)}function isNamedAsMessage(element){return MESSAGE_NAME.
test(unclobbered(element).getAttribute("class")??"")}function isRedText(element){const hasWords2=[...unclobbered(element).childNodes].some(node=>node instanceof
Text&&/\p{L}/u.test(node.data));if(!hasWords2)return false;const{color,fontFamily}=getComputedStyle(element);return isRed(color)&&!fontFamily.includes("mono")}var isRed=oncePerTask(
color=>{const canvas=new OffscreenCanvas(1,1).getContext("2d",{willReadFrequently:true});if(!canvas)return false;canvas.fillStyle=color;canvas.fillRect(0,0,1,1);
const[red,green,blue]=canvas.getImageData(0,0,1,1).data;return red>150&&green<red*.45&&blue<red*.55});function isPlainText(element){return isShort(element)&&!closest(
element,NOT_A_MESSAGE)&&!matches(element,FIELD_PARTS)&&queryIn(element,FIELD_PARTS).length===0}function isShort(element){return unclobbered(element).textContent.
replace(/\s+/g," ").length<=2*MAX_MESSAGE_CHARS}function shortList(texts){const distinct=[...new Set(texts)].slice(0,10*MAX_MESSAGES);const whole=distinct.filter(
text=>!distinct.some(other=>other!==text&&other.includes(text)));return whole.slice(0,MAX_MESSAGES).map(text=>clip(text,10*MAX_MESSAGE_CHARS))}var MAX_REPORTED_CHARS=201;var HIDING_STYLE="-webkit-text-security";var TEXT_TYPES2=/^(?:email|number|password|search|tel|text|textarea|url)$/;var FIELDS3="inpu\
t, textarea";var MIN_COPIED_CHARS=3;var CODE_ID=String(Math.random());var typedFields=new Map;var hiddenFields=new Set;var closedHosts=new Set;var before=null;var copies=new MutationObserver(
changes=>{const added=changes.flatMap(({addedNodes})=>[...addedNodes]).filter(node=>node instanceof Element);hideCopies(added.flatMap(element=>[element,...queryIn(
element,FIELDS3)]))});function watchTyping(options){addEventListener("input",reportInput,options);for(const type of["keydown","beforeinput","paste"])addEventListener(
type,noteValues,options);addEventListener("pagehide",keepFromHistory,true);copies.disconnect();hiddenFields.forEach(reveal)}function hideTypedText(){reportChangedValues();
for(const field of typedFields.keys())if(field.value)hide(field);if(hiddenFields.size===0)return;hideCopies(queryAll(FIELDS3));for(const root of allRoots())copies.
observe(root,{childList:true,subtree:true})}function hideCopies(elements){for(const field of elements.filter(isTextField2).filter(({value})=>value.length>=MIN_COPIED_CHARS)){
const original=[...hiddenFields].find(each=>each!==field&&each.value===field.value);if(!original)continue;typedFields.set(field,typedFields.get(field)??String(Math.
random()));hide(field);if(!original.isConnected)[typedFields,hiddenFields].forEach(fields2=>fields2.delete(original))}}function hide(field){field.style.setProperty(
HIDING_STYLE,"disc","important");hiddenFields.add(field);field.addEventListener("input",revealIfReplaced)}function reportClosedFields(){const roots=allRoots().filter(
root=>root instanceof ShadowRoot);const typedIn=roots.filter(root=>[...closedHosts].some(host=>contains(host,root.host)));const fields2=typedIn.flatMap(root=>[...root.
querySelectorAll(FIELDS3)]).filter(isTextField2);fields2.filter(field=>field.value!==field.defaultValue).forEach(reportTyped);closedHosts.clear()}function send(report){
reportToDaemon(`person ${JSON.stringify(report)}`)}function isTextField2(target){return(target instanceof HTMLInputElement||target instanceof HTMLTextAreaElement)&&
TEXT_TYPES2.test(target.type)}function targetOf(event){const[target]=event.composedPath();return target instanceof Element&&shadowOf(target)?.activeElement?focusedElement():
target}function reportInput(event){const target=targetOf(event);if(isTextField2(target))return reportTyped(target);const isTyping=event.isTrusted&&event instanceof
InputEvent&&target instanceof HTMLElement;if(!isTyping||target.isContentEditable||target instanceof HTMLInputElement)return;closedHosts.add(target);send("typedI\
nClosedRoot")}function noteValues(event){const writesNothing=event instanceof KeyboardEvent&&event.key.length>1;if(before||writesNothing||!isTextField2(targetOf(
event)))return;before=queryAll(FIELDS3).filter(isTextField2).map(field=>({field,value:field.value}));setTimeout(reportChangedValues)}function reportChangedValues(){
for(const{field,value}of before??[])if(field.value!==value)reportTyped(field);before=null}function reportTyped(field){const id=typedFields.get(field)??String(Math.
random());typedFields.set(field,id);const isSensitive=isSecret(field)||/one-time-code|cc-(?:number|csc)/.test(field.autocomplete);send({typed:{field:id,text:field.
value.slice(0,MAX_REPORTED_CHARS),isSecret:isSensitive}});if(field.value.length!==1)return;const boxes=[...typedFields.keys()].filter(each=>each.isConnected&&each.
value.length===1);send({typed:{field:CODE_ID,text:boxes.map(box=>box.value).join(""),isSecret:true}})}function keepFromHistory(){for(const field of typedFields.
keys())field.autocomplete="off"}function reveal(field){field.style.removeProperty(HIDING_STYLE);field.removeEventListener("input",revealIfReplaced);hiddenFields.
delete(field)}function revealIfReplaced(event){const field=event.currentTarget;if(!(event instanceof InputEvent)||field.value!==(event.data??""))return;typedFields.
delete(field);reveal(field);if(isSecret(field))field.style.setProperty(HIDING_STYLE,"disc","important")}var FOLDER_TIMEOUT_MS=5e3;var upload=null;function pickFileField(id,chooser){const element=chooser===null?elementOf(id):registeredEvenIfDetached(chooser);const field=element instanceof
HTMLLabelElement?element.control:element;if(!(field instanceof HTMLInputElement)||field.type!=="file"||isDisabled(field))return null;const current={field,taken:null};
for(const listener of[window,field]){listener.addEventListener("input",()=>current.taken??=field.files?.length?[...field.files]:null,{capture:true,once:true})}upload=
current;return{takesSeveral:field.multiple,takesFolder:field.webkitdirectory}}function fileField(){return upload?.field}async function awaitFolder(){if(upload&&
!upload.taken)await nextEvent(upload.field,"input",FOLDER_TIMEOUT_MS)}function setUploading(isUploading){tellHooks("uploading",String(isUploading))}function uploadResult(){
const held=[...upload?.field.files??[]];const taken=upload?.taken??held;const kinds=upload?.field.accept.toLowerCase().split(",").map(kind=>kind.trim()).filter(
Boolean)??[];const isAccepted=({name:name2,type})=>kinds.some(kind=>kind.startsWith(".")?name2.toLowerCase().endsWith(kind):type.startsWith(kind.split("*")[0]));
return{taken:taken.length,isEmptied:held.length===0,wanted:taken.every(isAccepted)?"":kinds.join(", ")}}var MAX_OPTIONS=5e3;var MAX_LABEL_CHARS=200;var POINTER_PAUSE_MS=60;var DRAG_CURSORS=/grab|move|resize|all-scroll|crosshair/;var DRAGGED="input[type=range], [ro\
le=slider], [draggable=true]";var listening2=null;var frameId="";var lastHover={text:"",at:-Infinity};var picking=null;function beginPerson(frame){endBurst();listening2?.
abort();[listening2,frameId]=[new AbortController,frame];const options={capture:true,signal:listening2.signal};for(const type of["mousedown","click","keydown"])
addEventListener(type,replaceNativePicker,options);for(const type of["pointermove","focusin"])addEventListener(type,reportHover,options);watchTyping(options);setUploading(
true)}function endPerson(){listening2?.abort();[listening2,picking]=[null,null];setUploading(false);hideTypedText()}function reportHover(event){const[target]=event.
composedPath();if(!(target instanceof Element)||event instanceof PointerEvent&&event.buttons)return;const field=target instanceof HTMLLabelElement?target.control:
target;const isEditor=target instanceof HTMLElement&&target.isContentEditable||editContextOf(target)!==null;const takesText=isTextField2(field)||isEditor;const cursor=getComputedStyle(
target).cursor.split(/[\s,]/).at(-1)??"auto";const takesDrags=each=>matches(each,DRAGGED)||getComputedStyle(each).touchAction==="none";const hover={cursor:cursor===
"auto"&&takesText?"text":cursor,takesText,isPassword:field instanceof HTMLInputElement&&field.type==="password",takesDrags:DRAG_CURSORS.test(cursor)||ancestorsOf(
target).some(takesDrags),hasNewFocus:event.type==="focusin"};const now={text:JSON.stringify(hover),at:event.timeStamp};const isNews=now.text!==lastHover.text||now.
at-lastHover.at>POINTER_PAUSE_MS;if(isNews)send({hover:{...hover,at:now.at}});lastHover=now}function hasPopup(target){if(target instanceof HTMLSelectElement){return!target.
multiple&&target.size<=1&&getComputedStyle(target).appearance!=="base-select"}return target instanceof HTMLInputElement&&target.type!=="range"&&hasNativePicker(
target)&&!target.readOnly}function opensPopup(event,field){const isSelect=field instanceof HTMLSelectElement;if(!(event instanceof KeyboardEvent)){return event.
type===(isSelect?"mousedown":"click")&&event.button===0}const isEnter=event.key==="Enter"&&(isSelect||field.type==="color");return isEnter||event.key===" "||event.
key==="F4"||event.altKey&&/^Arrow(?:Up|Down)$/.test(event.key)}function replaceNativePicker(event){const[field]=event.composedPath();if(hasPopup(field)&&!field.
matches(":disabled")&&opensPopup(event,field)){event.preventDefault();field.focus();setTimeout(()=>reportPicker(field))}else if(event.type==="click"&&CSS.supports(
"selector(:open)")){setTimeout(()=>queryAll("select:open, input:open").filter(hasPopup).slice(0,1).forEach(reportPicker))}}function reportPicker(field){const shorten=text=>clipPlainly(
collapseWhitespace(text),MAX_LABEL_CHARS);const ownText2=label2=>[...label2.childNodes].filter(node=>!node.contains(field)).map(node=>node.textContent).join("");
const label=shorten(field.ariaLabel??[...labelsOf(field)].map(ownText2).join(" "));const listed=field instanceof HTMLSelectElement?[...field.options]:[];const options=listed.
filter(option=>getComputedStyle(option).display!=="none").slice(0,MAX_OPTIONS);picking={field,options};const description=field instanceof HTMLInputElement?{label,
input:{type:field.type,value:field.value,min:field.min,max:field.max,step:field.step}}:{label,options:options.map(option=>({label:shorten(option.label),group:shorten(
option.closest("optgroup")?.label??""),isSelected:option.selected,isDisabled:option.matches(":disabled")}))};send({picker:{frame:frameId,description}})}function pickForPerson(value){
if(!picking?.field.isConnected)return false;const{field,options}=picking;const option=options.at(Number(value));if(field instanceof HTMLSelectElement){if(!option||
!field.contains(option))return false;if(option.selected)return true;option.selected=true}else{field.value=value}field.dispatchEvent(new Event("input",{bubbles:true,
composed:true}));field.dispatchEvent(new Event("change",{bubbles:true}));return true}var PRESS_EVENTS=["pointerdown","mousedown","pointerup","mouseup","click","auxclick","dblclick","contextmenu"];var HOVERED=":hover:not(:root)";var PRESSED=":act\
ive:not(:root)";var MENU_ITEM="[role=option], [role^=menuitem]";var GUARD_LIFETIME_MS=3e3;var guard=null;var holding=null;function prepareClick(id,align,willPress,offset){
stopHolding();const target=elementOf(id);if(!target)return STALE_REF;if(willPress&&isDisabled(target))return obstacle("disabled","is disabled");if(target instanceof
HTMLOptionElement&&target.closest("select"))return{isOption:true};const areas=clickAreasOf(target);if(areas.length===0)return obstacle("not_visible","is hidden");
const modal=topModal();if(modal&&!ancestorsOf(target).includes(modal))return obstacle("covered",`is behind ${describe(modal)}`);if(areas.some(isMoving))return obstacle(
"moving","is still moving");const points=offset?pointAtOffset(target,areas[0],offset):scrollToPoints(target,areas,align);if("obstacle"in points)return points;const expiresAt=performance.
now()+GUARD_LIFETIME_MS;const isAtOffset=offset!==null;guard=willPress?{target,isAtOffset,expiresAt,point:null,isReleased:false,miss:null,phase:"aimed"}:null;for(const type of PRESS_EVENTS)
addEventListener(type,checkPress,true);return{points,checked:checkedNow(target)}}function scrollToPoints(target,areas,align){let points=align?[]:clickablePoints(
target,areas,false);for(const area of areas){if(points.length>0)break;const[block,inline]=[align??"center",align??"nearest"];scrollIntoView(renderedElement(area),
{block,inline,behavior:"instant"});points=clickablePoints(target,areas,true)}if(points.length>0)return points;const[point]=pointsOn(areas[areas.length-1]);return hitTestObstacle(
point?elementAt(point):null,target)}function pointAtOffset(target,area,{x,y}){const{width,height}=boxOf(area);if(x<0||y<0||x>width||y>height){const size=`${Math.
round(width)} by ${Math.round(height)} px`;return obstacle("invalid_value",`is ${size}, so that point is outside it`)}const pointNow=()=>({x:boxOf(area).left+Math.
min(x,width-1),y:boxOf(area).top+Math.min(y,height-1)});for(const outer of ancestorsOf(area).slice(1)){if(contains(area,elementAt(pointNow())))break;if(/hidden|clip/.
test(getComputedStyle(outer).overflow))continue;const view=outer===document.documentElement?clipAround(outer):boxOf(outer);const[left,top2]=[pointNow().x-view.left-
view.width/2,pointNow().y-view.top-view.height/2];(outer===document.documentElement?window:unclobbered(outer)).scrollBy({left,top:top2,behavior:"instant"})}const hit=elementAt(
pointNow());return contains(area,hit)?[pointNow()]:hitTestObstacle(hit,target)}async function prepareClickAtPoint({x,y},scroll){const scrollOffset=(at,from,size)=>at>=
from&&at<from+size?from:at-size/2;scrollTo({left:scrollOffset(x,scroll.x,innerWidth),top:scrollOffset(y,scroll.y,innerHeight),behavior:"instant"});await nextFrame();
const point={x:x-scrollX,y:y-scrollY};const hit=elementAt(point);guard=null;stopHolding();return hit?{point,under:describe(hit)}:obstacle("not_visible","is no l\
onger on the page")}function suppressContextMenu(){const follow=event=>{const cancelIfLastListener=()=>(event.cancelBubble||event.currentTarget===window)&&event.
preventDefault();for(const node of event.composedPath())node.addEventListener("contextmenu",cancelIfLastListener,{once:true})};addEventListener("contextmenu",follow,
{capture:true,once:true})}function isUnderPointer(id){const target=elementOf(id);return target!==null&&clickAreasOf(target).some(area=>matches(renderedElement(area),
HOVERED))}function afterPress(){if(!guard)return STALE_REF;const{target,point,miss}=guard;if(miss)return miss;const areas=isConnected(target)&&!isDisabled(target)?
clickAreasOf(target):[];if(!point){guard.phase="clicked";return areas.length===0||areas.some(area=>matches(renderedElement(area),PRESSED))?{points:[]}:null}const isInPlace=areas.
length>0&&(guard.isAtOffset||hitsTarget(target,elementAt(point)));const points=isInPlace?[]:clickablePoints(target,areas,true);guard.phase=isInPlace||points.length>
0?"down":"withdrawn";return{points}}function beginHold(){stopHolding();const current=holding=new AbortController;const options={capture:true,signal:current.signal};
const cancel=event=>{if(!event.isTrusted||!(event instanceof MouseEvent)||event.detail===0)return;event.stopImmediatePropagation();event.preventDefault()};for(const type of[
"click","auxclick"])addEventListener(type,cancel,options);addEventListener("pointerup",()=>setTimeout(()=>holding===current&&stopHolding()),options)}function endHold(){
if(guard)guard.expiresAt=0;stopHolding()}function stopHolding(){holding?.abort();holding=null}function hasPressArrived(){return Boolean(guard?.point)}function hasReleaseArrived(){
return Boolean(guard?.isReleased)}function afterClick(){const outcome=clickOutcome();guard=null;return outcome}function clickOutcome(){if(!guard)return STALE_REF;
const{target,miss,phase}=guard;if(miss)return miss;return{withdrawn:phase==="withdrawn",checked:checkedNow(target)}}function checkedNow(target){const state=isConnected(
target)?checkedState(target):null;return typeof state==="boolean"?state:null}function checkPress(event){if(!guard||!event.isTrusted||!(event instanceof MouseEvent))
return;guard.isReleased||=event.type==="pointerup";if(performance.now()>guard.expiresAt)return;const point={x:event.clientX,y:event.clientY};if(event.type==="po\
interdown"&&!guard.point){guard.point=point;guard.miss=isReused(guard.target)?STALE_REF:checkHitTarget(guard,point)}else if(event.type==="pointerup"&&guard.phase===
"down"&&!holding){const{target}=guard;const miss=checkHitTarget(guard,point);const isUsable=isConnected(target)&&!isDisabled(target)&&!guard.isAtOffset;const hasMovedAway=miss&&
isUsable&&clickablePoints(target,clickAreasOf(target),true).length>0;guard.phase=miss?"withdrawn":"clicked";if(hasMovedAway)guard.miss=obstacle("moving","moved \
from under the pointer")}if(guard.miss){event.stopImmediatePropagation();if(event.type!=="pointerdown")event.preventDefault()}else if(guard.phase==="withdrawn"&&
(event.type==="pointerup"||event.type==="mouseup")){keepFromMenuItem(event,guard.target)}}function keepFromMenuItem(release,target){const item=release.composedPath().
find(node=>node instanceof Element&&matches(node,MENU_ITEM));if(!item||!isConnected(target)||closest(target,MENU_ITEM))return;const stop=event=>event===release&&
event.stopImmediatePropagation();item.addEventListener(release.type,stop,{capture:true,once:true})}function checkHitTarget({target,isAtOffset},point){if(!isConnected(
target))return STALE_REF;if(isDisabled(target))return obstacle("disabled","is disabled");const hit=elementAt(point);const isHit=isAtOffset?clickAreasOf(target).
some(area=>contains(area,hit)):hitsTarget(target,hit);return isHit?null:hitTestObstacle(hit,target)}var ARRIVAL_TIMEOUT_MS=500;var ACTIONS={click:[hasReleaseArrived,clickOutcome],burst:[wasBurstTyped,readField],typing:[()=>true,readField],other:[()=>true,()=>null]};
async function arrives(hasArrived){for(const giveUp=performance.now()+ARRIVAL_TIMEOUT_MS;canRunCallbacks&&performance.now()<giveUp;){await nextTask();if(hasArrived())
return true}return false}async function afterAwaitedPress(){if(!await arrives(hasPressArrived))return null;await nextTask();return afterPress()}async function afterAwaitedBurst(){
return await arrives(hasBurstArrived)?endBurst():null}async function awaitOutcome(action,limitMs){const[hasArrived,read]=ACTIONS[action];if(!await arrives(hasArrived))
return null;for(const giveUp=performance.now()+limitMs;performance.now()<giveUp;){if(hasPendingWork())await nextTask();else if(await hasPendingAnimation())await nextFrame();else if(!hasPendingWork())
return{title:document.title,said:messagesSoFar(),reading:read()}}return null}var CONTAINERS=/^(?:dialog|alertdialog|table|grid|list|form|navigation|menu|toolbar|main)$/;var MAX_NAME=120;var MAX_SCOPE_LEVELS=6;var MAX_ROW_TEXTS=20;var MAX_SCOPE_TEXTS=3;
var MAX_SCOPES=6;function portableLocator(id){const element=elementOf(id);if(!element)return null;const nodes=allNodes();for(const steps of candidates(element,nodes.
find(node=>node.element===element&&node.role))){if(namesOnly(steps,element,nodes))return steps}return null}function rowTexts(element,description){const row=closest(
element,ROWS_AND_CARDS);if(!row||row===element)return[];const holders=new Set(textNodesIn(row).slice(0,MAX_ROW_TEXTS).filter(({data})=>/[\p{L}\p{N}]/u.test(data)).
flatMap(({parentElement})=>parentElement??[]));const others=[...holders].filter(each=>!contains(element,each)&&leadsTo(each,element));const hasOtherRows=[row.previousElementSibling,
row.nextElementSibling].some(other=>other?.querySelector("a"));const comesFirst=contains(element,[...holders].find(each=>hasWords(textToMatch(each)))??null);if(queryIn(
row,"a[href]")[0]===element&&(hasOtherRows||comesFirst))return[];const scopes=[];for(const each of others.filter(other=>!closest(other,"button")&&textToMatch(other).
length<=MAX_NAME)){const last=scopes.at(-1);if(scopes.length<MAX_SCOPE_TEXTS&&(!last||leadsTo(last,each)))scopes.push(each)}const texts=scopes.map(textToMatch);
return texts.some(text=>hasWords(text)&&description.includes(text))?[]:texts}function hasWords(text){return/\p{L}{2}/u.test(text)}function*candidates(element,node){
const fits=text2=>text2.length>0&&text2.length<=MAX_NAME;const[name2,text]=[node?spelledName(node)||labelBeside(node):"",shownText(element)];const own=node?{role:node.
role,name:fits(name2)?name2:null}:fits(text)?{text,exact:true}:{css:CSS.escape(tagOf(element))};if(fits(name2)||!node&&fits(text))yield[own];for(let outer=node?.
parent;outer&&fits(name2);outer=outer.parent){if(CONTAINERS.test(outer.role))yield[{role:outer.role,name:null},own]}for(const scope of textsAround(element).filter(
fits).slice(0,MAX_SCOPES))yield[{text:scope,exact:true},own];for(const key of["data-testid","name","id"]){const value=attribute(element,key);if(value&&/^[a-z_ :.-]+$/i.
test(value))yield[{css:`${CSS.escape(tagOf(element))}[${key}="${value}"]`}]}yield[own];yield[{css:positionOf(element)},own]}function textsAround(element){const textsIn=outer=>textNodesIn(
outer).filter(({previousSibling})=>!(previousSibling instanceof Text));const keyOf2=({wholeText})=>collapseWhitespace(wholeText);const around=ancestorsOf(element).
slice(1,MAX_SCOPE_LEVELS+1).flatMap(outer=>textsIn(outer).slice(0,MAX_ROW_TEXTS));const counts=new Map;for(const text of textsIn(document.documentElement).map(keyOf2))
counts.set(text,(counts.get(text)??0)+1);const holders=around.flatMap(node=>keyOf2(node)&&counts.get(keyOf2(node))===1&&node.parentElement||[]);const unique=[...new Set(
holders)].map(textToMatch);return[...unique.filter(hasWords),...unique.filter(text=>!hasWords(text))]}function positionOf(element){const stepTo=each=>{const twins=[
...parentOf(each)?.children??[]].filter(other=>tagOf(other)===tagOf(each));return`${CSS.escape(tagOf(each))}:nth-of-type(${twins.indexOf(each)+1||1})`};const inSameRoot=ancestorsOf(
element).filter(each=>each.getRootNode()===element.getRootNode());return inSameRoot.reverse().map(stepTo).join(" > ")}function linesOf(root,namesIcons=true){const lines=[];let text="";const endLine=element=>{const keepsSpacing=/^\s|\u00a0/.test(text)&&getComputedStyle(element).
whiteSpaceCollapse!=="collapse";const line=(keepsSpacing?text.replace(/^\n/,""):text.replace(/^ +/,"")).replaceAll("\xA0"," ").trimEnd();if(line)lines.push({text:line,
element});text=""};const add=(node,block)=>{const{element}=node;const isInline=element.localName!=="br"&&/^(?:inline|contents)/.test(getComputedStyle(element).display);
if(!isInline)endLine(block);const inner=isInline?block:element;const own=ownText(node,namesIcons);if(own!==null)text+=isInline&&text&&!text.endsWith(" ")?` ${own}\
 `:`${own} `;for(const child of own===null?node.children:[]){if(typeof child==="string")text+=child;else add(child,inner)}if(!isInline)endLine(inner)};add(root,
root.element);endLine(root.element);return lines}function cellText(cell){return linesOf(cell).map(({text})=>text.trim()).join(" ").replaceAll("|","\\|")}function ownText(node,namesIcons){
const{role,name:name2,element}=node;const cells=role==="row"?nodesWithRole(node,/cell$|header$/):[];if(cells.length>0)return cells.map(cellText).join(" | ");if(role===
"iframe")return"[a frame, which has a ref of its own]";const canBeChecked=element instanceof HTMLInputElement||attribute(element,"aria-checked");const checked=canBeChecked?
checkedState(element):null;if(checked!==null&&node.children.length===0)return checked?"\u2611":"\u2610";if(node.value)return isSecret(element)?displayValue(element):
valueOf(element);return namesIcons&&node.children.length===0&&name2&&/^(?:button|img|link)$/.test(role)?name2:null}var PLACEHOLDER=/^(?:loading\b.{0,20}|\.\.\.|…)$/i;var MAX_USELESS_WAITS=2;function noCells(){return{rows:new Map,chars:0,blanks:[],inView:new Set,hadWork:false,
waitsLeft:new Map}}function takeCells(grid,tree,hasWaited){let[isNew,isReady]=[false,true];const drawn={rows:[],columns:new Set};if(!hasWaited)grid.inView.clear();
for(const row of nodesWithRole(tree,/^row$/)){const index=indexIn(row.element,"aria-rowindex");const cells=grid.rows.get(index)??new Map;const texts=nodesWithRole(
row,/cell$|header$/).map((cell,position)=>[indexIn(cell.element,"aria-colindex")||position+1,cellText(cell)]);isReady&&=texts.some(([,text])=>text)&&!texts.some(
([,text])=>PLACEHOLDER.test(text));for(const[column,text]of texts){isNew||=!cells.has(column);drawn.columns.add(column);const[key,earlier]=[`${index},${column}`,
cells.get(column)];if(!text&&earlier&&!PLACEHOLDER.test(earlier)&&!grid.inView.has(key))continue;grid.inView.add(key);grid.chars+=text.length-(earlier?.length??
0);cells.set(column,text)}grid.rows.set(index,cells);if(nodesWithRole(row,/^columnheader$/).length===0)drawn.rows.push(index)}if(hasWaited)countWait(grid);grid.
hadWork=hasPendingWork();grid.blanks=drawn.rows.flatMap(row=>[...drawn.columns].map(column=>({row,column}))).filter(cell=>!hasText(grid,cell));return isNew&&isReady&&
grid.blanks.every(({column})=>waitsLeftFor(grid,column)<=0)}function countWait(grid){const filled=new Set(grid.blanks.filter(cell=>hasText(grid,cell)).map(({column})=>column));
for(const column of new Set(grid.blanks.map(cell=>cell.column))){grid.waitsLeft.set(column,filled.has(column)?Infinity:waitsLeftFor(grid,column)-Number(grid.hadWork))}}
var waitsLeftFor=(grid,column)=>grid.waitsLeft.get(column)??MAX_USELESS_WAITS;var hasText=(grid,{row,column})=>Boolean(grid.rows.get(row)?.get(column));var GRID=[.5,.15,.85];var MINOR_OVERFLOW_PX=100;var AXES={x:{overflow:"overflowX",position:"scrollLeft",size:"scrollWidth",shown:"clientWidth",edge:"left"},y:{overflow:"\
overflowY",position:"scrollTop",size:"scrollHeight",shown:"clientHeight",edge:"top"}};var axis=AXES.y;async function scrollPane(id,pixels,isSideways){axis=isSideways?
AXES.x:AXES.y;const element=id?elementOf(id):null;if(id&&!element)return STALE_REF;const surface=element&&surfaceOf(element);if(surface&&!paneInside(surface,axis))
return prepareWheel(surface);const pane=element?paneFor(surface??element):mainPane(pixels);lastPane=pane??null;if(!pane||isScriptScrolled(pane))return prepareWheel(
pane??null);const frame=frameIds.get(pane);if(frame)return{frame};const before2=pane[axis.position];pane.scrollBy({[axis.edge]:pixels,behavior:"instant"});const distance=Math.
round(Math.abs(pane[axis.position]-before2));if(distance>0)await nextFrame();return{...scrollPosition(),distance}}function paneFor(element){if(frameIds.has(element))
return element;const isCandidate=outer=>isPane(outer,axis)||isScriptScrolled(outer);return paneInside(element,axis)??ancestorsOf(element).find(isCandidate)??pagePane()}
function paneInside(element,along){const box=boxOf(element);const isCanvas=element instanceof HTMLCanvasElement;const over=isCanvas?ancestorsOf(elementAt(pointsOn(
element)[0]??box)).slice(0,4):[];const fills2=pane=>areaOf(overlap(boxOf(pane),box))>=.3*Math.max(areaOf(box),over.includes(pane)?areaOf(boxOf(pane)):0);return[
element,...over,...queryIn(element,"*")].find(inner=>isPane(inner,along)&&fills2(inner))}var lastPane=null;var wheelAnchors=[];function prepareWheel(pane){if(pane)
scrollIntoView(pane,{block:"nearest",behavior:"instant"});const wheel=(pane&&pointsOn(pane).at(0))??{x:innerWidth/2,y:innerHeight/2};const ancestors=ancestorsOf(
elementAt(wheel));lastPane=pane??ancestors.find(isScriptScrolled)??null;wheelAnchors=ancestors.map(element=>({element,start:boxOf(element)[axis.edge]}));return{
wheel}}async function wheelDistance(){await nextFrame();const moves=wheelAnchors.filter(({element})=>isConnected(element)).map(({element,start})=>Math.abs(boxOf(
element)[axis.edge]-start));return Math.round(Math.max(0,...moves))}function isScriptScrolled(element){const isPage=element===document.documentElement||element===
document.body;const isClipping=getComputedStyle(element)[axis.overflow]==="hidden";return!isPage&&isClipping&&scrollRangeOf(element,axis)>MINOR_OVERFLOW_PX}function scrollPosition(){
if(!lastPane)return{distance:0,position:0,max:0};const max=scrollRangeOf(lastPane,axis);return{distance:0,position:Math.max(0,Math.round(positionOf2(lastPane))),
max}}function positionOf2(pane){const{flexDirection,direction}=getComputedStyle(pane);const fillsFromEnd=axis===AXES.y?flexDirection==="column-reverse":direction===
"rtl";return pane[axis.position]+(pane[axis.position]<0||fillsFromEnd?scrollRangeOf(pane,axis):0)}function mainPane(pixels){const ancestorChains=GRID.flatMap(y=>GRID.
map(x=>ancestorsOf(elementAt({x:innerWidth*x,y:innerHeight*y}))));const panes=[...new Set(ancestorChains.flat())].filter(each=>isPane(each,axis)||frameIds.has(each));
panes.sort((a,b)=>viewportShareOf(b)-viewportShareOf(a));const overlay2=topModal()??ancestorChains[0].findLast(element=>getComputedStyle(element).position==="fi\
xed");const inOverlay=panes.filter(pane=>overlay2&&ancestorsOf(pane).includes(overlay2));const page=pagePane();const isPageMain=page&&scrollRangeOf(page,axis)>MINOR_OVERFLOW_PX;
const large=panes.filter(pane=>viewportShareOf(pane)>.5);const ranked=inOverlay.length>0?inOverlay:isPageMain?[page,...large]:[...panes.slice(0,1),...large,...page?
[page]:[]];return ranked.find(pane=>canMove(pane,pixels))??ranked.at(0)}function scrollsInPane(){axis=AXES.y;const pane=mainPane(0);return pane!==void 0&&pane!==
pagePane()&&!frameIds.has(pane)&&viewportShareOf(pane)>.5}function pagePane(){const page=document.scrollingElement;const overflows=[document.documentElement,document.
body].map(element=>element&&getComputedStyle(element)[axis.overflow]);const overflow=overflows.find(value=>value!=="visible");return page&&scrollRangeOf(page,axis)>
0&&overflow!=="hidden"&&overflow!=="clip"?page:null}function isPane(element,along){if(element===document.documentElement||element===document.scrollingElement)return false;
if(element===document.body&&getComputedStyle(document.documentElement).overflowY==="visible")return false;return scrollRangeOf(element,along)>1&&/auto|scroll/.test(
getComputedStyle(element)[along.overflow])}function scrollRangeOf(pane,along){return pane[along.size]-pane[along.shown]}function canMove(pane,pixels){return frameIds.
has(pane)||(pixels<0?positionOf2(pane)>0:positionOf2(pane)<scrollRangeOf(pane,axis)-1)}function viewportShareOf(element){return areaOf(overlap(boxOf(element),viewportBox()))/
areaOf(viewportBox())}var SLACK_PX=40;var MAX_TURNS=40;var MAX_FRAMES_PER_TURN=30;function wheelPaneInside(element){const least=Math.max(boxOf(element).height/2,SLACK_PX);return[element,
...queryIn(element,"*")].find(inner=>unclobbered(inner).clientHeight>=least&&/hidden|clip/.test(getComputedStyle(inner).overflowY)&&contentOf(inner)!==void 0)}function contentOf(pane){
return[...unclobbered(pane).children].find(child=>boxOf(child).height>boxOf(pane).height+SLACK_PX)}function wheelPosition(pane){return boxOf(pane).top-boxOf(contentOf(
pane)??pane).top}async function wheelBy(pane,distance){const start=wheelPosition(pane);for(let turn=0;turn<MAX_TURNS;turn++){const before2=wheelPosition(pane);const left=start+
distance-before2;if(left*Math.sign(distance)<(turn===0?1:SLACK_PX))break;await turnWheel(pane,left/3);if(wheelPosition(pane)===before2)break}return wheelPosition(
pane)-start}async function turnWheel(pane,deltaY){const{left,top:top2,width,height}=boxOf(pane);const[clientX,clientY]=[left+width/2,top2+height/2];const hit=elementAt(
{x:clientX,y:clientY});const details={deltaY,wheelDeltaY:-deltaY,clientX,clientY,bubbles:true,cancelable:true,composed:true};(hit&&unclobbered(pane).contains(hit)?
hit:pane).dispatchEvent(new WheelEvent("wheel",details));await nextFrame();for(let frames=0,last=NaN;frames<MAX_FRAMES_PER_TURN&&last!==wheelPosition(pane);frames++){
last=wheelPosition(pane);await nextFrame()}}var STEP=.8;var MAX_CHARS=4e6;var MAX_DRAW_MS=1500;var sweep=null;async function startReading(id){const element=id?elementOf(id):document.body;if(!element)return id?
STALE_REF:{text:""};const isShown2=isVisible(element)||getComputedStyle(element).display==="contents";if(!isShown2)return obstacle("not_visible","is hidden");if(pdfAddressOf(
element))return{pdf:pdfAddressOf(element)};if(frameIds.has(element))return{frame:frameIds.get(element)};const editor=editorFilling(element);if(editor)return{editor:editorKind(
editor),id:idOf(editor)};if(element.matches("input, textarea, select")||isEditingHost(element)){return{text:isSecret(element)?displayValue(element):valueOf(element)}}
const tree=buildTree(element);const lines=linesOf(tree);const native=paneInside(element,AXES.y);const inside=native??wheelPaneInside(element);const needsWheel=inside!==
native;const pane=inside??ancestorsOf(element).find(outer=>isPane(outer,AXES.y))??document.scrollingElement;const[grid]=nodesWithRole(tree,/^(?:grid|treegrid|table)$/).
filter(isPartialGrid);const content=native?contentBoxOf(native):boxOf((inside&&contentOf(inside))??element);const text=joined(lines.map(line=>({...line,top:boxOf(
line.element).top})));if(!pane||!(grid||lines.length>0&&hasGap(lines,content.top,content.bottom)))return{text};const hidesColumns=grid?.states.some(state=>state.
endsWith("columns"));const sidewaysPane=hidesColumns?paneInside(element,AXES.x):void 0;const positions=[...ancestorsOf(pane),...ancestorsOf(element),sidewaysPane??
pane].map(each=>({each,left:unclobbered(each).scrollLeft,top:unclobbered(each).scrollTop}));const wheeled=needsWheel?wheelPosition(pane):0;const restore=async()=>{
if(needsWheel)await wheelTo(pane,wheeled);positions.forEach(({each,...at})=>unclobbered(each).scrollTo({...at,behavior:"instant"}))};const[cells,rowCount]=[grid?
noCells():null,grid?indexIn(grid.element,"aria-rowcount"):0];const fixed={text,key:keyOf(lines)};const progress={lines:[],readTo:-Infinity,lastTop:0,moved:0,chars:0,
getsFrames:false,lastRow:0};sweep={element,pane,sidewaysPane,needsWheel,restore,cells,rowCount,fixed,...progress};scrollIntoView(element,{block:inside?"nearest":
"start",behavior:"instant"});native?.scrollTo({top:-native.scrollHeight,behavior:"instant"});if(needsWheel)await wheelTo(pane,0);sidewaysPane?.scrollTo({left:-sidewaysPane.
scrollWidth,behavior:"instant"});await untilDrawn(sweep);return{}}async function untilDrawn(state){const countNodes=()=>queryIn(state.element,"*").length+textNodesIn(
state.element).length;const end=performance.now()+MAX_DRAW_MS;for(let[count,before2]=[-1,-2];count!==before2&&performance.now()<end;){const hasCome=await nextFrame(
state.getsFrames?end-performance.now():void 0);state.getsFrames||=hasCome===true;[count,before2]=[countNodes(),count]}}function wheelTo(pane,position){return wheelBy(
pane,(position||-innerHeight)-wheelPosition(pane))}function editorFilling(element){if(editorKind(element))return element;const inputs=[...findEditors().values(),
...queryIn(element,"[contenteditable]").filter(editorKind)];const inside=inputs.filter(input=>unclobbered(element).contains(input));const surface=inside.length===
1?surfaceOf(inside[0])??inside[0]:null;return surface&&boxOf(surface).height>=.8*boxOf(element).height?inside[0]:null}function isPartialGrid(grid){const rows=nodesWithRole(
grid,/^row$/);return grid.states.some(state=>/ of /.test(state))&&rows.every(row=>indexIn(row.element,"aria-rowindex"))}function contentBoxOf(pane){const isReversed=getComputedStyle(
pane).flexDirection==="column-reverse";const top2=boxOf(pane).top-pane.scrollTop-(isReversed?pane.scrollHeight-pane.clientHeight:0);return{top:top2,bottom:top2+
pane.scrollHeight}}function hasGap(lines,from,to){const boxes=lines.map(({element})=>boxOf(element)).sort((a,b)=>a.top-b.top);const usual=boxes.length>1?(boxes[boxes.
length-1].top-boxes[0].top)/(boxes.length-1):0;const allowed=Math.min(Math.max(2*usual,40),200);let reached=from;for(const{top:top2,bottom}of boxes){if(Math.min(
top2,to)-reached>allowed)return true;reached=Math.max(reached,bottom)}return to-reached>allowed}async function readOn(hasWaited){if(!sweep)return"done";const{element,
pane,sidewaysPane,needsWheel,cells}=sweep;const view=pane===document.scrollingElement?viewportBox():overlap(boxOf(pane),clipAround(pane));const height=view.height||
pane.clientHeight;const isInside=unclobbered(element).contains(pane)||element instanceof HTMLCanvasElement;const scrollBy2=async distance=>{if(needsWheel)return wheelBy(
pane,distance);const before2=pane.scrollTop;if(isInside||boxOf(element).bottom>view.bottom)pane.scrollBy({top:distance,behavior:"instant"});return pane.scrollTop-
before2};const tree=buildTree(element);const isFilled=cells?takeCells(cells,tree,hasWaited):takeLines(sweep,tree,view,hasWaited,false);if(!isFilled&&!hasWaited)
return"wait";if((cells??sweep).chars>MAX_CHARS)return"full";const drawn=cells?drawnRows(tree):[];const stride=drawn.length>0?strideOver(sweep,drawn,view):0;sweep.
moved=Math.abs(await scrollBy2(stride||height*STEP));if(sweep.moved<1){if(!hasWaited)return"wait";if(!cells)takeLines(sweep,tree,view,true,true);const before2=sidewaysPane?.
scrollLeft;const firstRow=drawn.slice(0,1).flatMap(row=>nodesWithRole(row,/cell$/));const beyond=Math.max(0,...firstRow.map(cell=>boxOf(cell.element).right-view.
right));sidewaysPane?.scrollBy({left:sidewaysPane.clientWidth*STEP*STEP+beyond,behavior:"instant"});sweep.lastRow=0;if(sidewaysPane?.scrollLeft===before2)return"\
done";if(needsWheel)await wheelTo(pane,0);else pane.scrollTo({top:0,behavior:"instant"})}await untilDrawn(sweep);return"more"}function drawnRows(tree){const runs=[];
for(const row of nodesWithRole(tree,/^row$/).filter(each=>nodesWithRole(each,/cell$/).length>0)){const last=runs.at(-1)?.at(-1);const follows=last&&indexIn(row.
element,"aria-rowindex")===indexIn(last.element,"aria-rowindex")+1;if(follows)runs.at(-1)?.push(row);else runs.push([row])}return runs.sort((a,b)=>b.length-a.length).
at(0)??[]}function strideOver(state,drawn,view){const[first,last]=[drawn[0].element,drawn[drawn.length-1].element];const skipped=state.lastRow>0?indexIn(first,"\
aria-rowindex")-state.lastRow-1:0;const rowHeight=boxOf(first).height;state.lastRow=skipped>0?0:indexIn(last,"aria-rowindex");if(rowHeight===0)return 0;if(skipped>
0)return state.moved>view.height?-Math.min(skipped*rowHeight,state.moved/2):0;const[above,below]=[view.top-boxOf(first).top,boxOf(last).bottom-view.bottom];return view.
height*STEP+Math.max(below,0)+Math.max(Math.min(above,below),0)}function takeLines(state,tree,view,mustTake,isLast){const lines=linesOf(tree).map(line=>({...line,
top:boxOf(line.element).top}));if(state.fixed&&keyOf(lines)!==state.fixed.key)state.fixed=null;lines.sort((a,b)=>a.top-b.top);const last=state.lines.at(-1);const shifts=lines.
filter(({text})=>text===last?.text).map(({top:top2})=>top2-state.lastTop+state.moved);const shift=shifts.filter(each=>Math.abs(each)<view.height/2).sort((a,b)=>Math.
abs(a)-Math.abs(b))[0]??0;const from=state.readTo-state.moved+shift;const isOutside=element=>state.pane!==document.scrollingElement&&!ancestorsOf(element).includes(
state.pane);const isRepeat=line=>state.lines.slice(-200).some(old=>old.element===line.element&&old.text===line.text&&getComputedStyle(line.element).position!=="\
static");const fresh=lines.filter(line=>line.top>from&&(isLast||line.top<=view.bottom)&&(isLast||!last||!isOutside(line.element))&&!isRepeat(line));const end=Math.
min(view.bottom,boxOf(state.element).bottom);const isFilled=!hasGap(lines,Math.max(from,view.top),end)&&!fresh.some(({text})=>PLACEHOLDER.test(text));if(!isFilled&&
!mustTake)return false;state.lastTop=fresh.at(-1)?.top??state.lastTop+shift-state.moved;if(fresh.length>0)fresh[0]={...fresh[0],isFirst:true};state.lines.push(...fresh);
state.chars+=fresh.reduce((sum,{text})=>sum+text.length,0);[state.readTo,state.moved]=[Math.max(from,Number(fresh.at(-1)?.top??from)+2),0];return true}function keyOf(lines){
return lines.map(({text})=>text).join("\n")}function joined(lines){return lines.map(({text,element,top:top2,isFirst},index)=>{const before2=lines[index-1];const isBeside=before2&&
!isFirst&&before2.element!==element&&Math.abs(before2.top-top2)<3&&!before2.element.contains(element)&&!element.contains(before2.element)&&!text.includes("\n");
return index===0?text:(isBeside?" | ":"\n")+text}).join("")}async function finishReading(asCells){if(!sweep)return{text:"",missingRows:0};const[{restore,rowCount,
lines,fixed},rows]=[sweep,sweep.cells?.rows];sweep=null;await restore();if(!rows)return{text:fixed?.text??joined(lines),missingRows:0};const inOrder=items=>[...items].
sort(([a],[b])=>a-b).map(([,item])=>item);const missingRows=Math.max(rowCount-rows.size,0);if(!asCells)return{text:inOrder(rows).map(cells=>inOrder(cells).join(
" | ")).join("\n"),missingRows};const columns=[...new Set([...rows.values()].flatMap(cells=>[...cells.keys()]))].sort((a,b)=>a-b);const cellsOf=cells=>columns.map(
column=>cells.get(column)?.replaceAll("\\|","|")??"");return{cells:inOrder(rows).map(cellsOf),missingRows}}function screenCorner(id,isLast){const input=elementOf(
id);const surface=input&&surfaceOf(input);if(!surface)return STALE_REF;const{left,top:top2,right,bottom}=overlap(boxOf(surface),clipAround(surface));const lastRow=Array.
from({length:(right-left)/8},(_,n)=>({x:right-1-8*n,y:bottom-2}));const candidates2=isLast?lastRow:[{x:left+1,y:top2+2}];const point=candidates2.find(each=>contains(
surface,elementAt(each)));return{points:point?[point]:[],isCovered:point!==candidates2[0]}}function isSelectable(id){const input=elementOf(id);const surface=input&&
surfaceOf(input);return surface!==null&&getComputedStyle(surface).cursor==="text"}function canonicalLocale(locale){try{return Intl.DateTimeFormat.supportedLocalesOf(locale.replace(/\..*/,"").replaceAll("_","-"))[0]??null}catch{return null}}function canonicalTimeZone(timeZone){
try{const name2=new Intl.DateTimeFormat("en",{timeZone}).resolvedOptions().timeZone;return/^[+-]/.test(name2)?null:name2}catch{return null}}var EVERYWHERE=new DOMRect(-1e9,-1e9,2e9,2e9);var LAZY_IMAGES_TIMEOUT_MS=2e3;var overlay=null;function cornersOf(ids){return ids.flatMap(id=>{const element=elementOf(
id);const shown=element&&shownPart(element);const box=shown?boxOf(shown):new DOMRect;return corners(box)})}function corners({left,top:top2,right,bottom}){return[
{x:left,y:top2},{x:right,y:bottom}]}function shownPart(element){const hasArea=part=>boxOf(part).width>1&&boxOf(part).height>1;return[renderedElement(element),...labelsOf(
element)].find(part=>isRendered(part)&&hasArea(part))}async function reveal2(id){const element=elementOf(id);if(!element)return obstacle("stale_ref","is no long\
er in the page");const shown=shownPart(element);if(!shown)return obstacle("not_visible","is not shown");const scrollTo2=block=>shown.scrollIntoView({block,inline:"\
nearest",behavior:"instant"});scrollTo2(window===top?"nearest":"center");if(barOver(shown))scrollTo2("center");if(barOver(shown)&&boxOf(shown).height>innerHeight/
2){scrollTo2("start");scrollBy({top:boxOf(shown).top-innerHeight/2,behavior:"instant"})}await nextFrame();const[box,bar]=[boxOf(shown),barOver(shown)];const part=overlap(
box,clipAround(shown,window===top?EVERYWHERE:viewportBox()));if(areaOf(part)===0)return obstacle("not_visible","is outside the page");return{points:corners(part),
isCut:areaOf(part)<.98*areaOf(box),cover:bar?describe(bar):null}}function barOver(element){const{left,top:top2,width,height}=overlap(boxOf(element),clipAround(element));
const hits=[top2+1,top2+height/2,top2+height-1].map(y=>elementAt({x:left+width/2,y}));const own=ancestorsOf(element);return hits.map(ancestorsOf).filter(path=>!path.
includes(element)).flat().find(outer=>!own.includes(outer)&&/^(?:fixed|sticky)$/.test(getComputedStyle(outer).position))}async function prepareCapture({x,y,width,
height}){const area=new DOMRect(x-scrollX,y-scrollY,width,height);const isPastViewport=element=>areaOf(overlap(boxOf(element),area))>areaOf(overlap(overlap(boxOf(
element),area),viewportBox()));const waiting=queryAll("img[loading=lazy i]").filter(image=>!image.complete&&isRendered(image)&&boxOf(image).top<=area.bottom&&boxOf(
image).bottom>=area.top);if(canRunCallbacks&&waiting.length>0){for(const image of waiting)for(const mode of["eager","lazy"])image.loading=mode;const timeout=new Promise(
resolve=>setTimeout(resolve,LAZY_IMAGES_TIMEOUT_MS));await Promise.race([Promise.allSettled(waiting.map(image=>image.decode())),timeout])}const frames=queryAll(
"iframe");return{lacksImages:waiting.some(image=>!image.complete),lacksFrames:frames.some(frame=>!frame.contentDocument&&isRendered(frame)&&isPastViewport(frame)),
scrollsInPane:scrollsInPane()}}function drawAnnotations(annotations){removeAnnotations();overlay=styledDiv("all: initial; position: absolute; left: 0; top: 0; p\
ointer-events: none");const root=overlay.attachShadow({mode:"closed"});for(const{number,x,y,width,height}of annotations){const frame=styledDiv(`position: absolu\
te; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px; outline: 2px solid #d00`);const label=styledDiv(`position: absolute; left: -2px; top: ${y<
14?0:-14}px; font: bold 11px/14px sans-serif; color: #fff; background: #d00`);label.textContent=`[${number}]`;root.appendChild(frame).append(label)}overlay.popover=
"manual";document.documentElement.append(overlay);overlay.showPopover()}function removeAnnotations(){overlay?.remove();overlay=null}function styledDiv(css){const element=document.
createElementNS("http://www.w3.org/1999/xhtml","div");element.style.cssText=css;return element}var MAX_NAME2=300;function fullRows(root){const rows=[];addItems(rows,itemsOf2(root),0);return rows}function addItems(rows,items,depth){items.forEach((item,index)=>{
if(typeof item!=="string"){return item.actionable&&!/^(?:canvas|grid|treegrid|table|list)$/.test(item.role)?addControl(rows,item,depth):addStructure(rows,item,depth)}
if(!isLabelOf(item,items[index+1])&&!isLabelOf(item,items[index-1]))addTextRows(rows,depth,item)})}function isLabelOf(text,neighbour){if(typeof neighbour!=="obj\
ect"||!neighbour.actionable||neighbour.role==="link")return false;return neighbour.name.toLowerCase()===text.replace(/\s*\*$/,"").toLowerCase()||neighbour.name===
text}function addControl(rows,node,depth){const text=textOf2(node,hasOwnRow);const inner=controlsIn(node);const takesText=!node.name&&inner.length===0&&text.length<=
MAX_NAME2&&node.role!=="combobox";const name2=takesText?text:node.name;if(name2.length<=MAX_NAME2&&containsText(name2,text)){rows.push(rowOf(node,depth,name2,node.
value));addItems(rows,inner,depth+1)}else{addWithItems(rows,node,depth,clip(name2,containsText(name2,text)?60:MAX_NAME2),itemsOf2(node))}}function addStructure(rows,node,depth){
const items=node.role==="img"&&node.name?controlsIn(node):itemsOf2(node);const[first]=items;const isText=items.every(item=>typeof item==="string");const firstText=typeof first===
"object"&&first.role==="heading"?textOf2(first,()=>false):first;const name2=firstText===node.name?"":clip(node.name,MAX_NAME2);const isBare=!name2&&node.states.
length===0;if(node.role==="heading"&&isText&&!name2&&fitsOnLine(items.join(" "))){rows.push(rowOf(node,depth,items.join(" "),""))}else if(node.role==="row"&&isPlainRow(
items)){if(items.length>0)rows.push(rowOf(node,depth,name2,items.map(cellText2).join(" | ").trim()))}else if(isBare&&isCell(node)&&items.length===1&&typeof first===
"object"){addItems(rows,items,depth)}else if(isBare&&node.role==="listitem"&&typeof first==="object"&&items.slice(1).every(isList)){addItems(rows,[first],depth);
addItems(rows,items.slice(1),depth+1)}else{addWithItems(rows,node,depth,name2,items)}}function addWithItems(rows,node,depth,name2,items){const[first,second]=items;
const sharesRow=!node.value&&typeof first==="string"&&fitsOnLine(first)&&!isLabelOf(first,second);rows.push(rowOf(node,depth,name2,sharesRow?first:node.value));
addItems(rows,sharesRow?items.slice(1):items,depth+1)}function isList(item){return typeof item==="object"&&item.role==="list"}function isCell({role}){return role.
endsWith("cell")||role.endsWith("header")}function isPlainRow(cells){const isPlain=cell=>typeof cell==="object"&&isCell(cell)&&!cell.actionable&&!cell.name&&cell.
states.length===0&&itemsOf2(cell).every(item=>typeof item==="string");return cells.every(isPlain)&&fitsOnLine(cells.map(cellText2).join(" | "))}function cellText2(cell){
return(typeof cell==="string"?cell:itemsOf2(cell).join(" ")).replaceAll("|","\\|")}var MAX_LABEL2=120;var MAX_MESSAGE=600;var MAX_OPTIONS2=20;var MAX_BOX_HEIGHT=120;var MAX_ROW_TEXT=400;var MAX_ROW_CONTROLS=8;function shortRows(root){const rows=[];
const contexts=duplicateContexts(root);const add=(node,depth)=>{const context=contexts.get(node);if(context)rows.push([depth++,"row","",0,[],context,"",""]);const row=shortRow(
node,depth);if(row)rows.push(row);const inner=row&&node.role!=="heading"?depth+1:depth;const children=node.children.filter(child=>typeof child!=="string");const shown=node.
element instanceof HTMLSelectElement?children.slice(0,MAX_OPTIONS2):children;for(const child of shown)add(child,inner);if(shown.length<children.length){addTextRows(
rows,inner,`${children.length-shown.length} more options; type a label to choose it`)}};add(root,0);return rows}function shortRow(node,depth){const name2=clip(node.
name,MAX_LABEL2);if(hasOwnRow(node)){const shown=node.role==="combobox"&&!node.value?textInBox(node):"";if(shown)node.states.push(`shows=${JSON.stringify(clip(shown,
MAX_LABEL2))}`);const isLargePane=node.states.includes("scrollable")&&controlsIn(node).length>MAX_ROW_CONTROLS;const whole=node.role==="canvas"||isLargePane?"":
textOf2(node,hasOwnRow,MAX_LABEL2);const text=clip(whole,MAX_LABEL2);if(!name2&&node.role!=="combobox")return rowOf(node,depth,text,node.value);return rowOf(node,
depth,name2,node.value||(containsText(node.name,whole.slice(0,MAX_LABEL2))?"":text))}switch(node.role){case"heading":{const isRedundant=!textOf2(node,hasOwnRow,
1)||isInsideControl(node);return isRedundant?null:rowOf(node,depth,clip(textOf2(node,()=>false,MAX_LABEL2),MAX_LABEL2),"")}case"alert":case"alertdialog":case"di\
alog":{const text=textOf2(node,inner=>hasOwnRow(inner)||isMessage(inner)||inner.role==="heading",MAX_MESSAGE);return text||node.role!=="alert"?rowOf(node,depth,
name2,clip(text,MAX_MESSAGE)):null}case"row":return controlsIn(node).some(({role})=>role==="gridcell")?rowOf(node,depth,"",""):null;case"group":case"radiogroup":
return name2&&controlsIn(node).length>0?rowOf(node,depth,name2,""):null;default:return null}}function textInBox({element,name:name2}){const hasBorder=outer=>getComputedStyle(
outer).borderBottomWidth!=="0px";const box=element instanceof HTMLInputElement?ancestorsOf(element).slice(0,5).find(hasBorder):void 0;const text=box&&boxOf(box).
height<=MAX_BOX_HEIGHT&&!matches(box,":has(a[href])")?shownText(box):"";return containsText(name2,text)?"":text}function isMessage({role}){return role==="alert"||
role.endsWith("dialog")}function isInsideControl(node){for(let outer=node.parent;outer;outer=outer.parent){if(outer.actionable&&!outer.states.includes("scrollab\
le"))return true}return false}function duplicateContexts(root){const groups=new Map;for(const pending=controlsIn(root);pending.length>0;){const node=pending.pop();
if(node.role==="option"||node.role==="iframe")continue;controlsIn(node,pending);if(node.role==="gridcell")continue;const key=`${node.role} ${node.name||textOf2(
node,hasOwnRow,MAX_LABEL2)||labelBeside(node)}`;const group=groups.get(key)??[];groups.set(key,group);group.push(node)}const contexts=new Map;for(const duplicates of groups.
values()){if(new Set(duplicates.map(destinationOf2)).size>1)addContexts(duplicates,contexts)}return contexts}function destinationOf2({element}){const href=element instanceof
HTMLAnchorElement?element.getAttribute("href")??"":"";return element instanceof HTMLAnchorElement&&!/^(?:#$|javascript:)/.test(href)?element.href:element}function addContexts(duplicates,contexts){
const duplicatesUnder=new Map;for(const duplicate of duplicates){for(let outer=duplicate.parent;outer;outer=outer.parent){duplicatesUnder.set(outer,(duplicatesUnder.
get(outer)??0)+1)}}for(const duplicate of duplicates){let[row,context]=[duplicate,""];let isDistinguished=false;for(let outer=duplicate.parent;outer&&duplicatesUnder.
get(outer)===1;outer=outer.parent){isDistinguished||=outer.actionable||contexts.has(outer)||outer.name!==""&&outer.role.endsWith("group");const isSection=outer.
role==="list"||outer.role==="navigation";if(isSection||outer.role!=="row"&&controlsIn(outer).length>MAX_ROW_CONTROLS)break;const text=textOf2(outer,inner=>hasOwnRow(
inner)||inner.role==="heading",MAX_ROW_TEXT);if(text.length>MAX_ROW_TEXT&&context)break;if(text!==context)[row,context]=[outer,text]}if(duplicate.role!=="link")
context||=textBefore(duplicate);if(!isDistinguished&&/[\p{L}\p{N}]/u.test(context)&&!containsText(duplicate.name,context)){contexts.set(row,clip(context,80))}}}
function textBefore(node){const siblings=node.parent?.children??[];const before2=siblings[siblings.indexOf(node)-1];const text=typeof before2==="string"?before2.
trim():"";return text.length>80?text.slice(-81).replace(/^[!-~]+|^./s,"").trim():text}var staged=[];var dragPoint;function beginStaging(files){staged=files.map(file=>({...file,chunks:[]}))}function stageChunk(file,base64){const text=atob(base64);
staged[file].chunks.push(new Blob([new Uint8Array(text.length).map((_,index)=>text.charCodeAt(index))]))}function stagedTransfer(){const transfer=new DataTransfer;
for(const{name:name2,type,chunks}of staged)transfer.items.add(new File(chunks,name2,{type}));return transfer}function giveStagedFiles(){const[field,{files}]=[fileField(),
stagedTransfer()];staged=[];if(!field)return;if(files.length>0)field.files=files;for(const type of files.length>0?["input","change"]:["cancel"]){field.dispatchEvent(
new Event(type,{bubbles:true,composed:type==="input"}))}}function dragStagedFiles(id,type){const element=elementOf(id);if(type==="dragenter")dragPoint=element?clickablePoints(
element,clickAreasOf(element),true)[0]:void 0;if(!dragPoint)return;const{x:clientX,y:clientY}=dragPoint;const options={dataTransfer:stagedTransfer(),clientX,clientY,
bubbles:true,cancelable:true,composed:true};if(type==="drop"||type==="dragleave")staged=[];elementAt(dragPoint)?.dispatchEvent(new DragEvent(type,options))}var MAX_SPAN=100;var MAX_COLUMNS=1e3;var MAX_CELLS=5e5;function isHeaderRow(row){const cells=nodesWithRole(row,/cell$|header$/);return cells.some(({role})=>role===
"columnheader")&&cells.every(cell=>cell.role==="columnheader"||!plainText(cell).replace(/[☐☑]/,""))}function plainText(cell){return linesOf(cell).map(({text})=>text.
trim()).join(" ")}function headerText(cell){const[whole,lines]=[plainText(cell),linesOf(cell,false).map(({text:text2})=>text2.trim())];const hasIcons=lines.join(
" ")!==whole||attribute(cell.element,"aria-sort")!==null;const text=lines.filter(line=>!hasIcons||!/^\d$/.test(line)).join(" ");return text.replace(/^[▲▼↑↓ ]+|[▲▼↑↓ ]+$/g,
"")||whole}function tableCells(id){const element=elementOf(id);if(!element)return STALE_REF;if(!isVisible(element)){return obstacle("not_visible",closest(element,
"canvas")?"is drawn on a canvas, so pass that":"is hidden")}const tree=buildTree(element);const tables=nodesWithRole(tree,/^(?:grid|treegrid|table)$/);if(tables.
length>1)return obstacle("ambiguous",`holds ${tables.length} tables`);const found=element instanceof HTMLTableElement?nativeRows(element,tree):ariaRows(tables[0]??
tree);if(found.length===0&&tables.length===0)return obstacle("no_content","is not a table or grid");const rows=found.map(()=>[]);let count=0;for(const[index,{cells,
isHeader}]of found.entries()){let column=0;for(const{element:cell,node,text:whole}of cells){const text=isHeader&&node?headerText(node):whole;column=Math.max(column,
Math.min(indexIn(cell,"aria-colindex")||0,MAX_COLUMNS)-1);while(rows[index][column]!==void 0)column++;const[down,across]=["rowspan","colspan"].map(span=>Math.min(
Math.max(indexIn(cell,span)||indexIn(cell,`aria-${span}`),1),MAX_SPAN));if((count+=down*across)>MAX_CELLS)return obstacle("too_large",`has over ${MAX_CELLS} cel\
ls`);for(const row of rows.slice(index,index+down))for(let step=0;step<across;step++)row[column+step]=text;column+=across}}const firstBody=found.findIndex(({isHeader})=>!isHeader);
return{rows:rows.map(row=>Array.from(row,text=>text??"")),headerCount:firstBody<0?found.length:firstBody,isPartial:tables.some(({states})=>states.some(state=>/ of /.
test(state)))}}function ariaRows(table){return nodesWithRole(table,/^row$/).map(row=>({isHeader:isHeaderRow(row),cells:nodesWithRole(row,/cell$|header$/).map(cell=>({
element:cell.element,node:cell,text:plainText(cell)}))}))}function nativeRows(table,tree){const nodes=[tree];for(const node of nodes)for(const child of node.children)
if(typeof child!=="string")nodes.push(child);const nodesByElement=new Map(nodes.map(node=>[node.element,node]));return[...table.rows].filter(row=>nodesByElement.
has(row)&&row.parentElement!==table.tFoot).map(row=>{const cells=[...row.cells].flatMap(element=>{const node=nodesByElement.get(element);return node||isVisible(
element)?[{element,node,text:node?plainText(node):""}]:[]});const isHeading=cell=>cell.localName==="th"&&attribute(cell,"scope")!=="row";const hasOnlyHeadings=cells.
some(({element,text})=>text&&isHeading(element))&&cells.every(({element,text})=>isHeading(element)||!text);return{isHeader:ancestorsOf(row)[1]===table.tHead||!table.
tHead&&hasOnlyHeadings,cells}})}var wantedInSnapshot=null;function includeInSnapshot(id){wantedInSnapshot=elementOf(id)}function snapshot(full){const root=buildTree(void 0,wantedInSnapshot);wantedInSnapshot=
null;return JSON.stringify(full?fullRows(root):shortRows(root))}var SURVEYS={snapshot,locate,locateAll:steps=>locate(steps,true),reportClosedFields};function survey(listeners,name2,argument){
setClickListeners(listeners);return SURVEYS[name2](argument)}function surveyOnGuess(name2,argument){const wanted=wantedInSnapshot;const answer=SURVEYS[name2](argument);
wantedInSnapshot=wanted;return answer}function beginAction(id,wantsRowTexts){const target=id?elementOf(id):keyTarget();endBurst();watchMessages(target);const description=target&&
target!==document.body?describe(target):"";return{description,rowTexts:wantsRowTexts&&id&&target?rowTexts(target,description):[]}}async function yieldToPage(isNewPage){
return{isAnimating:await hasPendingAnimation(),title:document.title,isDrawn:isNewPage&&!isUndrawn()}}var FUNCTIONS={title:()=>document.title,survey,includeInSnapshot,
registerNodes,setInternals,countSearchableNodes,internalsCandidates,possibleShadowHosts,loadLazyFrame,beginAction,watchMessages,takeMessages,messagesOfNewPage,prepareClick,
afterPress,beginHold,endHold,afterClick,isUnderPointer,toParentPoints,toReachableParentPoints,blockingOverlay,suppressContextMenu,prepareClickAtPoint,elementsWithText,
dropPoint,watchDrop,acceptsDrop,receivedDrop,nextFrame,sortingPoint,isSorted,sortingOutcome,pointsAtOffsets,isPointerOver,viewportSize,pickFileField,fileField,awaitFolder,
setUploading,uploadResult,beginStaging,stageChunk,giveStagedFiles,dragStagedFiles,prepareField,afterKey,insertLines,insertSecret,hideWhatIsTyped,readField,chooseOption,
applyPick,focusEditor,selectPhrase,textToSearch,selectAllInEditContext,beginChoice,searchFieldOfList,findOption,findOptionByScrolling,choiceOutcome,keptOnlyLastChoice,
sliderState,approachValue,releaseSlider,sliderTravel,expectKey,receivedKey,hasKeyTarget:()=>keyTarget()!==null,selectedText,copyFromEditor,pasteByEvent,pasteAndInsert,
stageClipboard,endPaste,scrollPane,scrollPosition,wheelDistance,startReading,readOn,finishReading,screenCorner,isSelectable,embeddedPdfs,fetchFile,tableCells,portableLocator,
ignorePendingWork,yieldToPage,isUndrawn,guessClickListeners,surveyOnGuess,afterAwaitedPress,beginBurst,afterAwaitedBurst,endBurst,awaitOutcome,stopWatchingMessages,
listImages,cornersOf,drawAnnotations,removeAnnotations,reveal:reveal2,prepareCapture,canonicalLocale,canonicalTimeZone,renderedHtml,beginPerson,endPerson,pickForPerson};
function entry(channel){setChannel(channel);return FUNCTIONS}return __toCommonJS(api_exports);})();
