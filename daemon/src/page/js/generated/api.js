"use strict";var bundle=(()=>{var __defProp=Object.defineProperty;var __getOwnPropDesc=Object.getOwnPropertyDescriptor;var __getOwnPropNames=Object.getOwnPropertyNames;var __hasOwnProp=Object.prototype.hasOwnProperty;var __export=(target,all)=>{for(var name in all)__defProp(target,name,{get:all[name],enumerable:true})};var __copyProps=(to,from,except,desc)=>{if(from&&typeof from===
"object"||typeof from==="function"){for(let key of __getOwnPropNames(from))if(!__hasOwnProp.call(to,key)&&key!==except)__defProp(to,key,{get:()=>from[key],enumerable:!(desc=
__getOwnPropDesc(from,key))||desc.enumerable})}return to};var __toCommonJS=mod=>__copyProps(__defProp({},"__esModule",{value:true}),mod);var api_exports={};__export(api_exports,{entry:()=>entry});var{getComputedStyle,Element,NodeList,ShadowRoot,SVGElement,Text,HTMLAnchorElement,HTMLAreaElement,HTMLBodyElement,HTMLDetailsElement,HTMLElement,HTMLFormElement,
HTMLHtmlElement,HTMLImageElement,HTMLInputElement,HTMLMeterElement,HTMLOListElement,HTMLOptGroupElement,HTMLOptionElement,HTMLProgressElement,HTMLSelectElement,
HTMLSlotElement,HTMLTableCellElement,HTMLTextAreaElement}=window;var THROUGH_PROTOTYPE={get(form,key){const member=Reflect.get(HTMLFormElement.prototype,key,form);return typeof member==="function"?member.bind(form):member}};function unclobbered(node){
return node instanceof HTMLFormElement?new Proxy(node,THROUGH_PROTOTYPE):node}var tagOf=element=>unclobbered(element).localName;var attribute=(element,name)=>unclobbered(
element).getAttribute(name);var matches=(element,selector)=>unclobbered(element).matches(selector);var boxOf=element=>unclobbered(element).getBoundingClientRect();
var isRendered=(element,options)=>unclobbered(element).checkVisibility(options);var scrollIntoView=(element,options)=>unclobbered(element).scrollIntoView(options);
var animationsOf=element=>unclobbered(element).getAnimations();var isConnected=node=>unclobbered(node).isConnected;var rootOf=node=>unclobbered(node).getRootNode();
var isRootOrBody=element=>element instanceof HTMLBodyElement?element===document.body:element instanceof HTMLHtmlElement&&element===document.documentElement;var closedRoots=new WeakMap;
function shadowOf(element){return unclobbered(element).shadowRoot??closedRoots.get(element)??null}function childrenOf(element){const children=element instanceof
HTMLSlotElement?element.assignedNodes():[];if(children.length>0)return children;const first=unclobbered(shadowOf(element)??element).firstChild;for(let child=first;child;child=
unclobbered(child).nextSibling)children.push(child);return children}function contentsOf(element){const hasElements=unclobbered(element).firstElementChild||shadowOf(
element)||element instanceof HTMLSlotElement;if(hasElements)return childrenOf(element);const text=unclobbered(element).textContent;return text?[text]:[]}function parentOf(element){
const parent=unclobbered(element).parentNode;if(parent instanceof ShadowRoot)return parent.host;if(!(parent instanceof Element))return null;const closedSlots=[...closedRoots.
get(parent)?.querySelectorAll("slot")??[]];return unclobbered(element).assignedSlot??closedSlots.find(slot=>slot.assignedNodes().includes(element))??parent}function ancestorsOf(element){
const ancestors=[];for(let step=element;step;step=parentOf(step))ancestors.push(step);return ancestors}function focusedElement(){let focused=document.activeElement;
for(let inner;focused&&(inner=shadowOf(focused)?.activeElement);)focused=inner;return focused}function elementAt({x,y}){let hit=document.elementFromPoint(x,y);for(let root;hit&&
(root=shadowOf(hit));){const scope=root;let inner=scope.elementFromPoint(x,y);if(inner===hit)inner=scope.elementsFromPoint(x,y).find(element=>rootOf(element)===
scope)??null;if(!inner||rootOf(inner)!==scope)break;hit=inner}return hit}function allRoots(visit2){const roots=[document];for(const root of roots){const elements=root.
querySelectorAll("*");for(let index=0,count=elements.length;index<count;index++){const shadow=shadowOf(elements[index]);if(shadow)roots.push(shadow);visit2?.(elements[index])}}
return roots}function collapseWhitespace(text){return text.replace(/\s+/g," ").trim()}function clip(text,limit){return text.length>limit?`${text.slice(0,limit).
replace(/[\ud800-\udbff]$/,"")}\u2026`:text}var idsByElement=new WeakMap;var elementsById=new Map;var collected=new FinalizationRegistry(id=>elementsById.delete(id));var lastId=0;var STALE_REF={obstacle:{
code:"stale_ref",detail:"has been removed from the page"}};function idOf(element){let id=idsByElement.get(element);if(id===void 0){id=++lastId;idsByElement.set(
element,id);elementsById.set(id,new WeakRef(element));collected.register(element,id)}return id}function elementEvenIfDetached(id){return elementsById.get(id)?.deref()}
function elementOf(id){const element=elementEvenIfDetached(id);return element&&isConnected(element)?element:null}function obstacle(code,detail){return{obstacle:{
code,detail}}}var SHADOW_HOST=/-|^(?:article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$/;var MAX_CUSTOM_ELEMENTS=300;var frameIds=new WeakMap;var internals=new WeakMap;
var idsByDevToolsKey=new Map;function registerNodes(keys,...nodes){nodes.forEach((node,index)=>{const key=keys[index];if(node instanceof ShadowRoot)closedRoots.
set(node.host,node);if(!(node instanceof Element))return;idsByDevToolsKey.set(key,idOf(node));if(typeof key==="string")frameIds.set(node,key)})}function registeredElement(key){
return elementOf(registeredElementId(key))}function registeredElementId(key){return idsByDevToolsKey.get(key)??0}function loadLazyFrame(id){const frame=registeredElement(
id);if(!(frame instanceof HTMLIFrameElement)||frame.loading!=="lazy"||!frame.src||!isRendered(frame)){return false}frame.loading="eager";return true}var clickListenerTargets=new WeakSet;
function setClickListeners(nodeIds){clickListenerTargets=new WeakSet(nodeIds.flatMap(nodeId=>registeredElement(nodeId)??[]))}function hasClickListener(element){
return clickListenerTargets.has(element)}var hadShadowRoots=true;function countSearchableNodes(isRecount){const inDocument='count(/*/descendant::text()[contains\
(., "<")]) + count(/*/descendant::comment()[contains(., "<")])';let count=document.getElementsByTagName("*").length+document.evaluate(inDocument,document).numberValue;
const shadowRoots=isRecount||hadShadowRoots?allRoots().slice(1):[];hadShadowRoots=shadowRoots.length>0;for(const root of shadowRoots){count+=root.querySelectorAll(
"*").length;const texts=document.createTreeWalker(root,NodeFilter.SHOW_TEXT|NodeFilter.SHOW_COMMENT|NodeFilter.SHOW_CDATA_SECTION);while(texts.nextNode())if(texts.
currentNode.nodeValue?.includes("<"))count++}return count}function possibleShadowHosts(){const hosts=[];allRoots(element=>{if(SHADOW_HOST.test(tagOf(element))&&
!shadowOf(element))hosts.push(element)});return hosts}var pendingCandidates=[];function internalsCandidates(){pendingCandidates=[];allRoots(element=>{const isCandidate=tagOf(
element).includes("-")&&!attribute(element,"role")&&isRendered(element);if(isCandidate&&pendingCandidates.length<MAX_CUSTOM_ELEMENTS)pendingCandidates.push(element)});
return pendingCandidates}function setInternals(answers){answers.forEach((answer,index)=>answer?internals.set(pendingCandidates[index],answer):internals.delete(pendingCandidates[index]));
pendingCandidates=[]}var PSEUDO=/(?<!\\)::?(?:before|after)(?![\w-])/g;var MEANINGFUL=/attr\(|"[^"]*[\p{L}\p{N}\p{Sc}%][^"]*"/u;var MAX_SELECTORS=40;var MAX_RESCANNED_RULES=100;var scanned=new WeakMap;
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
length===0}else if(rule instanceof CSSGroupingRule){scan.isWhole&&=!(rule instanceof CSSScopeRule);addRules(scan,rule.cssRules)}}}function setOf(words){return new Set(words.trim().split(/\s+/))}var CONTROL_ROLES=setOf(`button checkbox combobox link listbox menuitem menuitemcheckbox menuite\
mradio option
  radio searchbox slider spinbutton switch tab textbox treeitem`);var STRUCTURE_ROLES=setOf(`alert alertdialog application article banner blockquote cell column\
header complementary
  contentinfo deletion dialog feed form grid gridcell group heading img list listitem log main menu menubar meter
  navigation progressbar radiogroup region row rowheader search status table tablist tabpanel timer toolbar tooltip
  tree treegrid`);var OMITTED_ROLES=setOf(`caption code definition document emphasis figure generic insertion marquee math note
  paragraph rowgroup scrollbar separator strong subscript superscript term time`);var ALIASES=new Map(Object.entries({image:"img","doc-backlink":"link","doc-bib\
lioref":"link","doc-glossref":"link","doc-noteref":"link"}));var ROLES_BY_TAG=new Map(Object.entries({article:"article",aside:"complementary",blockquote:"blockq\
uote",button:"button",canvas:"canvas",del:"deletion",dialog:"dialog",embed:"iframe",fieldset:"group",form:"form",frame:"iframe",h1:"heading",h2:"heading",h3:"he\
ading",h4:"heading",h5:"heading",h6:"heading",iframe:"iframe",li:"listitem",main:"main",menu:"list",meter:"meter",nav:"navigation",ol:"list",optgroup:"group",option:"\
option",output:"status",progress:"progressbar",s:"deletion",search:"search",section:"region",strike:"deletion",table:"table",textarea:"textbox",ul:"list",img:"i\
mg",video:"video",audio:"audio"}));var ROLES_BY_INPUT_TYPE=new Map(Object.entries({button:"button",checkbox:"checkbox",file:"button",image:"button",number:"spin\
button",radio:"radio",range:"slider",reset:"button",search:"searchbox",submit:"button"}));function roleOf(element){const declared=attribute(element,"role")??internals.
get(element)?.role;for(const word of declared?declared.toLowerCase().split(/\s+/):[]){const role=ALIASES.get(word)??word;if(CONTROL_ROLES.has(role)||STRUCTURE_ROLES.
has(role))return role;if(role==="none"||role==="presentation"||OMITTED_ROLES.has(role)){const implied=implicitRole(element);return CONTROL_ROLES.has(implied)||implied===
"iframe"?implied:""}}return implicitRole(element)}function implicitRole(element){const tag=tagOf(element);switch(tag){case"a":case"area":if(matches(element,":an\
y-link"))return"link";break;case"input":if(!(element instanceof HTMLInputElement))break;if(element.list&&/^(?:text|search|email|tel|url|number)$/.test(element.type))
return"combobox";return ROLES_BY_INPUT_TYPE.get(element.type)??"textbox";case"select":return element instanceof HTMLSelectElement&&(element.multiple||element.size>
1)?"listbox":"combobox";case"summary":return matches(element,"details > summary:first-of-type")?"button":"";case"header":case"footer":if(ancestorsOf(element).some(
outer=>matches(outer,"article, aside, main, nav, section")))return"";return tag==="header"?"banner":"contentinfo";case"tr":return matches(element,":is([role=non\
e], [role=presentation]) > * > tr")?"":"row";case"td":case"th":return cellRole(element,tag);case"svg":return matches(element,"[aria-label], :has(> title)")?"img":
""}return isEditingHost(element)?"textbox":ROLES_BY_TAG.get(tag)??""}function cellRole(cell,tag){const row=parentOf(cell);if(!row||roleOf(row)!=="row")return"";
if(tag==="td")return"cell";return matches(cell,"[scope=row], :not([scope=col]):has(~ td)")?"rowheader":"columnheader"}function isEditingHost(element){if(attribute(
element,"contenteditable")===null)return tagOf(element)==="body"&&document.designMode==="on";const parent=parentOf(element);return matches(element,":read-write")&&
!(parent&&matches(parent,":read-write")&&document.designMode!=="on")}var MAX_VALUE=200;var MAX_SEARCHED_VALUE=1e5;var MASK="\u2022\u2022\u2022\u2022\u2022\u2022";var CHECKABLE=setOf("checkbox radio switch menuitemcheckbox menuite\
mradio option treeitem");var SPECIAL_TYPES=setOf("color date datetime-local file month password time week");var VALUELESS_TYPES=setOf("button checkbox image rad\
io reset submit");function statesOf(element,role){const aria=name=>attribute(element,`aria-${name}`)?.toLowerCase();const checked=CHECKABLE.has(role)?checkedState(
element):null;const expanded=tagOf(element)==="summary"?String(matches(element,"[open] > *")):aria("expanded");const states=[];if(element instanceof HTMLInputElement&&
SPECIAL_TYPES.has(element.type))states.push(`type=${element.type}`);if(checked)states.push(checked==="mixed"?"checked=mixed":"checked");if(aria("pressed")==="tr\
ue")states.push("pressed");if(element instanceof HTMLOptionElement?element.selected:aria("selected")==="true")states.push("selected");if(expanded==="true"||expanded===
"false")states.push(expanded==="true"?"expanded":"collapsed");if(isDisabled(element))states.push("disabled");if(role!=="link"){if(isReadOnly(element))states.push(
"readonly");if(matches(element,":required")||aria("required")==="true")states.push("required");if(matches(element,":user-invalid")||(aria("invalid")??"false")!==
"false")states.push("invalid")}if(matches(element,":focus")&&focusedElement()===element)states.push("focused");const declared=internals.get(element)?.states;return declared?
[...new Set([...declared,...states])]:states}function checkedState(element){if(element instanceof HTMLInputElement&&(element.type==="checkbox"||element.type==="\
radio")){return element.type==="checkbox"&&element.indeterminate?"mixed":element.checked}const declared=attribute(element,"aria-checked");return declared===null?
null:declared==="mixed"?declared:declared==="true"}function isDisabled(element){return matches(element,":disabled, [aria-disabled=true i], [aria-disabled=true i\
] *")}function isReadOnly(element){const isField=element instanceof HTMLInputElement||element instanceof HTMLTextAreaElement;return isField&&element.readOnly||attribute(
element,"aria-readonly")==="true"}function isInert(element){const modal=topModal();const ancestors=ancestorsOf(element);return ancestors.some(outer=>attribute(outer,
"inert")!==null)||modal!==null&&!ancestors.includes(modal)}function topModal(){const inFront=[focusedElement(),document.elementFromPoint(0,0)].flatMap(ancestorsOf);
const modal=inFront.find(element=>element instanceof HTMLDialogElement&&element.matches(":modal"));return modal??[...document.getElementsByTagName("dialog")].findLast(
dialog=>dialog.matches(":modal"))??null}var secretFields=new WeakSet;function markSecret(field){secretFields.add(field);field.style.setProperty("-webkit-text-se\
curity","disc","important");field.autocomplete="off"}function isSecret(element){if(!(element instanceof HTMLInputElement))return false;if(secretFields.has(element))
return true;const isPassword=element.type==="password"||/-password\b/.test(element.autocomplete);return isPassword||/^(?:disc|circle|square)$/.test(getComputedStyle(
element).getPropertyValue("-webkit-text-security"))}function displayValue(element){const value=valueOf(element);if(value&&isSecret(element))return MASK;return value.
length>MAX_VALUE?`${clip(value,MAX_VALUE)} (${[...value].length} characters)`:value}function unclippedValue({value,element}){return value.length>MAX_VALUE?valueOf(
element).slice(0,MAX_SEARCHED_VALUE):""}function valueOf(element){if(element instanceof HTMLInputElement){if(element.type==="file")return[...element.files??[]].
map(file=>file.name).join(", ");return VALUELESS_TYPES.has(element.type)?"":element.value}if(element instanceof HTMLTextAreaElement)return element.value;if(element instanceof
HTMLSelectElement){return[...element.selectedOptions].map(({label})=>collapseWhitespace(label)).join(", ")}if(element instanceof HTMLProgressElement){return element.
position<0?"":`${Math.round(element.position*100)}%`}if(element instanceof HTMLMeterElement)return String(element.value);if(element instanceof HTMLElement&&isEditingHost(
element))return element.innerText.trim();return attribute(element,"aria-valuetext")??attribute(element,"aria-valuenow")??""}var NAMED_BY_CONTENT=setOf(`button checkbox link menuitem menuitemcheckbox menuitemradio option radio switch tab
  treeitem`);var NAMED_BY_VALUE=setOf("combobox listbox searchbox slider spinbutton textbox");var NOT_PART_OF_A_NAME=setOf("group menu menubar tree dialog ifram\
e");var CAPTION_TAGS=new Map(Object.entries({fieldset:"legend",table:"caption",svg:"title"}));var NEVER_RENDERED=setOf("script style template head title desc de\
fs metadata symbol clipPath mask");function nameOf(element,role){const context={seen:new Set([element]),referenced:false,includeHidden:false};return collapseWhitespace(
authorName(element,context))||(NAMED_BY_CONTENT.has(role)?collapseWhitespace(contentText(element,getComputedStyle(element),context)):"")||collapseWhitespace(attribute(
element,"title")??"")||placeholderOf(element)}function placeholderOf(element){return collapseWhitespace(attribute(element,"placeholder")??attribute(element,"ari\
a-placeholder")??"")}function describe(element){const role=roleOf(element);const id=attribute(element,"id");const context={seen:new Set([element]),referenced:false,
includeHidden:false};const text=nameOf(element,role)||collapseWhitespace(contentText(element,getComputedStyle(element),context));const kind=role||`<${tagOf(element)}${id?
` id=${clip(id,30)}`:""}>`;return text?`${kind} ${JSON.stringify(clip(text,80))}`:kind}function labelsOf(element){const labels=element instanceof HTMLFormElement||
!("labels"in element)?null:element.labels;return labels instanceof NodeList?[...labels]:[]}function authorName(element,context){const ids=context.referenced?null:
attribute(element,"aria-labelledby");return ids&&referencedName(element,ids)||attribute(element,"aria-label")?.trim()||internals.get(element)?.name||nativeName(
element,context)}function referencedName(element,ids){const labellers=ids.split(/\s+/).flatMap(id=>rootOf(element).getElementById(id)??[]);const parts=labellers.
map(labeller=>{const includeHidden=!isRendered(labeller,{visibilityProperty:true})||attribute(labeller,"aria-hidden")==="true";return textAlternative(labeller,{
seen:new Set(labeller===element?[]:[element]),referenced:true,includeHidden})});return parts.join(" ").trim()}function nativeName(element,context){const labels=labelsOf(
element);const labelled=labels.length>0&&labels.map(label=>textAlternative(label,context)).join(" ").trim();if(labelled)return labelled;if(element instanceof HTMLInputElement){
const value=attribute(element,"value");if(element.type==="image")return element.alt||value||element.title||"Submit";if(element.type==="file")return element.title||
(element.multiple?"Choose Files":"Choose File");if(element.type==="submit")return value??"Submit";if(element.type==="reset")return value??"Reset";return element.
type==="button"?value??"":""}if(element instanceof HTMLImageElement||element instanceof HTMLAreaElement)return element.alt;if(element instanceof HTMLOptionElement||
element instanceof HTMLOptGroupElement)return element.label;const captionTag=element instanceof SVGElement?"title":CAPTION_TAGS.get(tagOf(element));const caption=captionTag&&
childrenOf(element).find(child=>child instanceof Element&&tagOf(child)===captionTag);if(!(caption instanceof Element))return"";return captionTag==="title"?caption.
textContent:textAlternative(caption,context)}function textAlternative(element,context){if(context.seen.has(element)||NEVER_RENDERED.has(tagOf(element)))return"";
context.seen.add(element);const style=getComputedStyle(element);const{display}=style;if(!context.includeHidden&&(display==="none"||attribute(element,"aria-hidde\
n")==="true"))return"";if(tagOf(element)==="br")return" ";const role=roleOf(element);if(!context.includeHidden&&style.visibility!=="visible")return contentText(
element,style,context);const given=NAMED_BY_VALUE.has(role)&&displayValue(element)||authorName(element,context);if(given)return` ${given} `;const isOpaque=element instanceof
HTMLTextAreaElement||NOT_PART_OF_A_NAME.has(role)&&!context.referenced;const content=isOpaque?"":contentText(element,style,context);const title=role&&!content.trim()&&
attribute(element,"alt")!==""?attribute(element,"title"):null;const isInline=display==="contents"||display==="inline"&&(!context.includeHidden||isRendered(element));
const needsSpaces=title||!isInline||CONTROL_ROLES.has(role)&&role!=="link";return needsSpaces?` ${title??content} `:content}function contentText(element,style,context){
const showsText=context.includeHidden||style.visibility==="visible";const generates=showsText&&mayGenerateText(element);let text=generates?generatedText(element,
"::before"):"";for(const child of contentsOf(element)){if(child instanceof Element)text+=textAlternative(child,context);else if(showsText&&(typeof child==="stri\
ng"||child instanceof Text)){text+=applyTextTransform(typeof child==="string"?child:child.data,style.textTransform)}}return generates?text+generatedText(element,
"::after"):text}function applyTextTransform(text,transform){if(transform==="capitalize")return text.replace(/(?<![\p{L}\p{N}'’])\p{L}/gu,letter=>letter.toUpperCase());
return transform==="uppercase"?text.toUpperCase():transform==="lowercase"?text.toLowerCase():text}function generatedText(element,pseudo){const style=getComputedStyle(
element,pseudo);const{content}=style;if(!content.includes('"')||style.display==="none"||style.visibility!=="visible")return"";let parts=[];for(const[token,text2]of content.
matchAll(/[\w-]+\((?:"(?:\\.|[^"\\])*"|[^)"])*\)|"((?:\\.|[^"\\])*)"|\//gs)){if(token==="/")parts=[];else if(text2)parts.push(text2.replace(/\\[\da-f]{1,6} ?/g,
" ").replace(/\\(.)/g,"$1"))}const text=parts.join("").replace(/\p{Co}/gu,"");return style.display==="inline"?text:` ${text} `}var SAMPLE_POINTS=[.5,.2,.8,.04,.96].flatMap(x=>[.5,.2,.8].map(y=>({x,y})));var MAX_FRAGMENTS=8;function renderedBoxes(element){const hasArea=box=>box.width>0&&
box.height>0;const own=[...unclobbered(element).getClientRects()].filter(hasArea);if(own.length>0)return own;const isStretched=["::before","::after"].some(pseudo=>getComputedStyle(
element,pseudo).position==="absolute");if(isStretched&&element instanceof HTMLElement&&element.offsetParent)return[boxOf(element.offsetParent)];const boxesOf=child=>{
if(child instanceof Element)return renderedBoxes(child);const range=new Range;range.selectNode(child);return[...range.getClientRects()].filter(hasArea)};return childrenOf(
element).flatMap(boxesOf)}function renderedElement(element){if(!(element instanceof HTMLAreaElement))return element;const name=`#${element.closest("map")?.name}`;
return[...rootOf(element).querySelectorAll("img")].find(({useMap})=>useMap===name)??element}function pointsOn(element){const boxes=element instanceof HTMLAreaElement?
[areaBox(element)]:renderedBoxes(element);const visible=boxes.flatMap(box=>{const[left,top2]=[Math.max(box.left,0),Math.max(box.top,0)];const[width,height]=[Math.
min(box.right,innerWidth)-left,Math.min(box.bottom,innerHeight)-top2];return width>0&&height>0?[{left,top:top2,width,height}]:[]});return SAMPLE_POINTS.flatMap(
({x,y})=>visible.slice(0,MAX_FRAGMENTS).map(box=>({x:box.left+box.width*x,y:box.top+box.height*y})))}function areaBox(area){const image=boxOf(renderedElement(area));
const numbers=area.coords.split(/[\s,]+/).map(Number);if(numbers.length<3)return image;const[x,y,radius]=numbers;const corners=numbers.length===3?[x-radius,y-radius,
x+radius,y+radius]:numbers;const[xs,ys]=[0,1].map(axis=>corners.filter((_,index)=>index%2===axis));const[left,top2]=[Math.min(...xs),Math.min(...ys)];return new DOMRect(
image.left+left,image.top+top2,Math.max(...xs)-left,Math.max(...ys)-top2)}function toParentPoints(frameId,points){const frame=registeredElement(frameId);if(!(frame instanceof
HTMLElement))return STALE_REF;const style=getComputedStyle(frame);const left=frame.clientLeft+parseFloat(style.paddingLeft)-frame.offsetWidth/2;const top2=frame.
clientTop+parseFloat(style.paddingTop)-frame.offsetHeight/2;const{a,b,c,d}=ancestorsOf(frame).reduce((inner,outer)=>ownTransform(outer).multiply(inner),new DOMMatrix);
const box=boxOf(frame);const convert=({x,y})=>({x:box.left+box.width/2+a*(x+left)+c*(y+top2),y:box.top+box.height/2+b*(x+left)+d*(y+top2)});return{points:points.
map(convert)}}function toReachableParentPoints(frameId,points){const converted=toParentPoints(frameId,points);if("obstacle"in converted)return converted;const frame=registeredElement(
frameId);const reachable=converted.points.filter(point=>elementAt(point)===frame);return reachable.length>0?{points:reachable}:hitTestObstacle(elementAt(converted.
points[0]),frame)}function hitTestObstacle(hit,target){const ancestors=ancestorsOf(target);const cover=ancestorsOf(hit).filter(element=>!ancestors.includes(element));
if(cover.length>0){const named=cover.findLast(element=>getComputedStyle(element).position!=="static")??cover[0];return obstacle("covered",`is covered by ${describe(
named)}`)}if(target&&getComputedStyle(target).pointerEvents==="none"){return obstacle("disabled","does not take clicks (pointer-events: none)")}return obstacle(
"not_visible","cannot be brought under the pointer")}function blockingOverlay(element){const target=typeof element==="string"?registeredElement(element):element;
if(!target)return STALE_REF;if(isInert(target))return obstacle("covered","is behind a dialog, or otherwise inert");const ancestors=ancestorsOf(target);if(focusedElement()===
target||ancestors.some(outer=>getComputedStyle(outer).position==="fixed")){return null}const isFullOverlay=cover=>{const{width,height}=boxOf(cover);return getComputedStyle(
cover).position==="fixed"&&width>=innerWidth-20&&height>=innerHeight-20};const hit=elementAt(pointsOn(target).at(0)??{x:innerWidth/2,y:innerHeight/2});const isBlocked=ancestorsOf(
hit).some(isFullOverlay)&&ancestorsOf(elementAt({x:1,y:1})).some(isFullOverlay);return isBlocked&&!ancestorsOf(hit).includes(target)?hitTestObstacle(hit,target):
null}function ownTransform(element){const{transform,rotate,scale,zoom}=getComputedStyle(element);const[x,y=x]=scale==="none"?[1]:scale.split(" ").map(Number);const rotated=new DOMMatrix().
scale(Number(zoom)||1).rotate(parseFloat(rotate)||0);return rotated.scale(x,y).multiply(new DOMMatrix(transform))}var MOTION_PROPERTIES=new RegExp("^(?:transform|translate|scale|rotate|top|left|right|bottom|inset|margin|offsetDistance)|(?:^|min|max)(?:width|height)$","i");var VISIBILITY_PROPERTIES=/^(?:opacity|visibility|display|contentVisibility|gridTemplate)/;
var MAX_AWAITED_ANIMATION_MS=500;var canRunCallbacks=(()=>{let ran=false;const probe=new EventTarget;probe.addEventListener("probe",()=>ran=true);probe.dispatchEvent(
new Event("probe"));return ran&&matchMedia("(scripting: enabled)").matches})();function nextTask(){if(canRunCallbacks)return new Promise(resolve=>setTimeout(resolve))}
function nextFrame(){if(!canRunCallbacks)return;return new Promise(resolve=>{requestAnimationFrame(()=>setTimeout(resolve));setTimeout(resolve,100)})}var hadPendingAnimation=false;
async function hasPendingAnimation(){await nextTask();const isAwaited=animation=>{const left=timeLeft(animation);const matters=()=>(animates(animation,VISIBILITY_PROPERTIES)||
animates(animation,MOTION_PROPERTIES))&&!isDecorative(animation);return left>0&&left<=MAX_AWAITED_ANIMATION_MS&&matters()};const wasBefore=hadPendingAnimation;hadPendingAnimation=
document.getAnimations().some(isAwaited);if(wasBefore&&!hadPendingAnimation)await nextFrame();return hadPendingAnimation}function isMoving(element){const isRunningMotion=animation=>timeLeft(
animation)>0&&timeLeft(animation)<Infinity&&animates(animation,MOTION_PROPERTIES);return ancestorsOf(element).some(outer=>animationsOf(outer).some(isRunningMotion))}
function timeLeft({effect,playState,timeline}){const timing=playState==="running"&&timeline===document.timeline?effect?.getComputedTiming():void 0;return timing?
Number(timing.endTime)-Number(timing.localTime):0}function animates({effect},properties){const frames=effect instanceof KeyframeEffect?effect.getKeyframes():[];
return frames.some(frame=>Object.keys(frame).some(property=>properties.test(property)))}function isDecorative({effect}){const target=effect instanceof KeyframeEffect&&
!effect.pseudoElement?effect.target:null;return!target||!target.firstElementChild&&!target.textContent?.trim()||target instanceof SVGElement}function ignorePendingWork(channel){
dispatchEvent(new Event(channel))}var hasReceivedDrop=false;function elementsWithText(text){const wanted=collapseWhitespace(text).toLowerCase();const ids=[];allRoots(element=>{const own=childrenOf(
element).map(child=>child instanceof Text?child.data:" ").join("");if(collapseWhitespace(own).toLowerCase()===wanted&&isRendered(element))ids.push(idOf(element))});
return ids}async function dropPoint(id,mustBeUncovered){const target=elementOf(id);if(!target)return STALE_REF;scrollIntoView(target,{block:"nearest",inline:"ne\
arest",behavior:"instant"});await nextFrame();const all=pointsOn(target);if(all.length===0)return obstacle("not_visible","is hidden");const uncovered=all.filter(
point=>ancestorsOf(elementAt(point)).includes(target));if(mustBeUncovered&&uncovered.length===0)return hitTestObstacle(elementAt(all[0]),target);hasReceivedDrop=
false;addEventListener("drop",onDrop,true);return{points:[mustBeUncovered?uncovered[0]:all[0]]}}async function receivedDrop(){await nextFrame();return hasReceivedDrop}
function onDrop(){hasReceivedDrop=true}var FORMATS=new Map(Object.entries({color:"a colour as #rrggbb",date:"a date as YYYY-MM-DD","datetime-local":"a date and time as YYYY-MM-DDTHH:MM",month:"a mont\
h as YYYY-MM",range:"a number",time:"a 24-hour time as HH:MM",week:"a week as YYYY-Www"}));var MAX_LISTED_CHOICES=40;var pick=null;function hasNativePicker(input){
return FORMATS.has(input.type)}function pickValue(input,text){const wanted=text.trim();const trial=document.createElement("input");for(const name of["type","min",
"max","step"])trial[name]=input[name];trial.value=wanted;if(input.type==="range"&&(wanted===""||Number(wanted)!==trial.valueAsNumber)){const steps=`from ${input.
min||0} to ${input.max||100} in steps of ${input.step||1}`;return obstacle("invalid_value",`takes a number ${steps}`)}if(input.type==="color"?!/^#[\da-f]{6}$/i.
test(wanted):wanted!==""&&trial.value===""){return obstacle("invalid_value",`takes ${FORMATS.get(input.type)}`)}if(trial.validity.rangeUnderflow||trial.validity.
rangeOverflow){return obstacle("invalid_value",`takes values from ${input.min||"any"} to ${input.max||"any"}`)}pick={field:input,set:()=>input.value=trial.value};
return trial.value}function pickOptions(select,choices){const options=[...select.options];const shown=options.filter(option=>getComputedStyle(option).display!==
"none");if(choices.length!==1&&!select.multiple)return obstacle("invalid_value","takes exactly one choice");const chosen=choices.map(choice=>typeof choice==="st\
ring"?optionNamed(shown,choice):choice);if(chosen.includes(void 0)){const labels=shown.filter(each=>!each.matches(":disabled")).map(({label})=>JSON.stringify(clip(
collapseWhitespace(label),60)));const more=labels.length>MAX_LISTED_CHOICES?`, and ${labels.length-MAX_LISTED_CHOICES} more`:"";const listed=labels.slice(0,MAX_LISTED_CHOICES).
join(", ")||"none";return obstacle("invalid_value",`has no such choice. It offers ${listed}${more}`)}if(chosen.some(option=>option?.matches(":disabled"))){return obstacle(
"disabled","offers that choice only as a disabled one")}pick={field:select,set:()=>options.forEach(each=>each.selected=chosen.includes(each))};return options.filter(
option=>chosen.includes(option)).map(({label})=>collapseWhitespace(label)).join(", ")}function optionNamed(options,text){const wanted=collapseWhitespace(text);return options.
find(({label})=>collapseWhitespace(label)===wanted)??options.find(({value})=>value===text)??options.find(({label})=>collapseWhitespace(label).toLowerCase()===wanted.
toLowerCase())}function applyPick(){if(!pick)return;const{field,set}=pick;pick=null;scrollIntoView(field,{block:"nearest",inline:"nearest",behavior:"instant"});
field.focus();set();field.dispatchEvent(new Event("input",{bubbles:true,composed:true}));field.dispatchEvent(new Event("change",{bubbles:true}))}var TEXT_TYPES=/^(?:email|number|password|search|tel|text|url)$/;var NUMBER=/^\s*(?:-?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)?\s*$/i;var fields=[];var findReplacement=()=>void 0;
var keystrokes=0;var onKeystroke=()=>{};function countKeystroke({isTrusted,shiftKey,ctrlKey}){if(!isTrusted||shiftKey||ctrlKey)return;keystrokes++;onKeystroke()}
function trackField(field){const root=rootOf(field);const keyOf=each=>["id","name","type","aria-label"].map(name=>attribute(each,name)).join();const key=keyOf(field);
const similar=()=>[...root.querySelectorAll(CSS.escape(field.localName))].filter(each=>keyOf(each)===key);const before=similar();findReplacement=()=>{const now=similar();
return now.length===before.length?now[before.indexOf(field)]:void 0};fields=[field]}async function prepareField(id,text,options){const target=elementOf(id);if(!target)
return STALE_REF;const field=fieldIn(target);const refusal=typingObstacle(field??target,text);if(refusal)return refusal;if(!field)return obstacle("not_editable",
`is ${describe(target)}, which takes no text`);if(options&&!(field instanceof HTMLSelectElement)){return obstacle("invalid_value","is no select, so click its op\
tions one by one")}const blocker=blockingOverlay(field);if(blocker)return blocker;const before=valueOf(field);trackField(field);if(field instanceof HTMLSelectElement||
field instanceof HTMLInputElement&&hasNativePicker(field)){const picked=field instanceof HTMLSelectElement?pickOptions(field,options??[text]):pickValue(field,text);
return typeof picked==="string"?{kind:"picked",before,expected:picked,secret:false}:picked}scrollIntoView(field,{block:"nearest",inline:"nearest",behavior:"inst\
ant"});field.focus();await nextTask();const lostFocusTo=followFocus();if(lostFocusTo)return obstacle("rejected",`does not keep the focus, which went to ${lostFocusTo}`);
const focused=fields[fields.length-1];trackField(focused);selectContents(focused);keystrokes=0;addEventListener("keyup",countKeystroke,true);const kind=focused instanceof
HTMLInputElement?"line":focused instanceof HTMLTextAreaElement?"lines":"editor";return{kind,before,secret:isSecret(focused)}}async function afterKey(awaited=0){
while(keystrokes<awaited)await new Promise(resolve=>onKeystroke=()=>resolve(nextTask()));await nextTask();const count=fields.length;const lostFocusTo=followFocus();
if(fields.length>count)selectContents(fields[count]);return lostFocusTo}function insertLines(text){const field=fields[fields.length-1];if(field instanceof HTMLTextAreaElement){
field.value=field.maxLength<0?text:text.slice(0,field.maxLength);return field.setSelectionRange(text.length,text.length)}const clipboardData=new DataTransfer;clipboardData.
setData("text/plain",text);const paste=new ClipboardEvent("paste",{clipboardData,bubbles:true,cancelable:true,composed:true});if(!field.dispatchEvent(paste))return;
field.innerText=text;getSelection()?.collapse(field,field.childNodes.length)}function insertSecret(secret){const field=fields[fields.length-1];if(!(field instanceof
HTMLInputElement)||!TEXT_TYPES.test(field.type)){return obstacle("not_editable","is not a one-line field, where alone a secret may go")}if(focusedElement()!==field)
return obstacle("rejected","does not keep the focus");markSecret(field);field.select();return document.execCommand("insertText",false,secret)}function readField(){
followFocus();const present=fields.filter(isConnected);const replacement=present.length===0&&findReplacement();if(replacement)present.push(replacement);if(present.
length===0)return null;return{value:present.map(valueOf).join(""),shown:present.map(displayValue).join("")}}function followFocus(){const[current,focused]=[fields[fields.
length-1],focusedElement()];if(focused===current||isEditingHost(current)&&ancestorsOf(focused).includes(current))return null;if(focused&&isTextField(focused)&&!isReadOnly(
focused)){if(!isRendered(current)){fields[fields.length-1]=focused;return null}if(continuesIn(current,focused)){fields.push(focused);return null}}return focused&&
focused!==document.body?describe(focused):"the page"}function continuesIn(field,next){if(!(field instanceof HTMLInputElement&&next instanceof HTMLInputElement))
return false;if(field.maxLength>0)return field.value.length>=field.maxLength&&next.maxLength>0;const boxes=field.parentElement?.querySelectorAll(":scope > input")??
[];return field.value.length===1&&next.value.length<=1&&field.nextElementSibling===next&&boxes.length>=4}function selectContents(field){if(field instanceof HTMLInputElement||
field instanceof HTMLTextAreaElement)field.select()}function isTextField(element){if(element instanceof HTMLInputElement)return TEXT_TYPES.test(element.type);return element instanceof
HTMLTextAreaElement||isEditingHost(element)}function fieldIn(element,mayDescend=/^(?:combobox|searchbox|spinbutton|textbox|)$/.test(roleOf(element))){if(element instanceof
HTMLSelectElement||element instanceof HTMLInputElement&&hasNativePicker(element)){return element}if(isTextField(element))return element;for(const child of mayDescend?
childrenOf(element):[]){const inner=child instanceof Element?fieldIn(child,true):null;if(inner&&isRendered(inner))return inner}return null}function typingObstacle(field,text){
if(isDisabled(field))return obstacle("disabled","is disabled");if(isReadOnly(field))return obstacle("read_only","is read-only");if(!isRendered(field,{visibilityProperty:true}))
return obstacle("not_visible","is hidden");if(field instanceof HTMLInputElement&&field.type==="number"&&!NUMBER.test(text)){return obstacle("invalid_value",`tak\
es a number such as 12.5, not ${JSON.stringify(clip(collapseWhitespace(text),40))}`)}return null}function chooseOption(id){const option=elementOf(id);const select=option instanceof
HTMLOptionElement?option.closest("select"):null;if(!(option instanceof HTMLOptionElement)||!select)return STALE_REF;trackField(select);return typingObstacle(select,
"")??blockingOverlay(select)??pickOptions(select,[option])}var overlay=null;function listImages(limit){const images=allRoots().flatMap(root=>[...root.querySelectorAll("img")]);const listed=images.map(({currentSrc,src,alt,
naturalWidth,naturalHeight})=>({src:currentSrc||src,alt:collapseWhitespace(alt),width:naturalWidth,height:naturalHeight}));return listed.filter(({src})=>src&&src!==
location.href&&!src.startsWith("data:")).slice(0,limit)}function cornersOf(ids){return ids.flatMap(id=>{const element=elementOf(id);const areas=element?[renderedElement(
element),...labelsOf(element)].filter(area=>isRendered(area)):[];const box=areas.map(boxOf).find(({width,height})=>width>1&&height>1)??new DOMRect;return[{x:box.
left,y:box.top},{x:box.right,y:box.bottom}]})}function drawAnnotations(annotations){removeAnnotations();overlay=styledDiv("all: initial; position: absolute; lef\
t: 0; top: 0; pointer-events: none");const root=overlay.attachShadow({mode:"closed"});for(const{number,x,y,width,height}of annotations){const frame=styledDiv(`p\
osition: absolute; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px; outline: 2px solid #d00`);const label=styledDiv(`position: absolute; left:\
 -2px; top: ${y<14?0:-14}px; font: bold 11px/14px sans-serif; color: #fff; background: #d00`);label.textContent=`[${number}]`;root.appendChild(frame).append(label)}
overlay.popover="manual";document.documentElement.append(overlay);overlay.showPopover()}function removeAnnotations(){overlay?.remove();overlay=null}function styledDiv(css){
const element=document.createElementNS("http://www.w3.org/1999/xhtml","div");element.style.cssText=css;return element}var hasReceivedKey=false;function keyTarget(){const focused=focusedElement();return document.hasFocus()&&focused&&!matches(focused,"iframe, frame, object, embed")?
focused:null}function expectKey(){hasReceivedKey=false;for(const type of["keydown","keyup"])addEventListener(type,onKeyEvent,true);const target=keyTarget();return canRunCallbacks&&
target!==null&&!matches(target,":is(select, input):is(:open, [list])")}function receivedKey(){return hasReceivedKey}function onKeyEvent(){hasReceivedKey=true}function selectedText(){
const target=keyTarget();return target&&!isSecret(target)?getSelection()?.toString()??"":""}var MARKUP_ATTRIBUTES=["id","class","role","href","src","data-src","alt","width","height","colspan","rowspan","start","type","name","property","content","itempr\
op","itemtype","encoding","alttext","aria-hidden","aria-label","aria-expanded","aria-haspopup"];var VOID_ELEMENTS=new Set(["area","base","br","col","embed","hr",
"img","input","link","meta","source","wbr"]);function escapeMarkup(text){return text.replaceAll("&","&amp;").replaceAll("<","&lt;").replaceAll('"',"&quot;")}function belongsInMarkup(element){
const tag=tagOf(element);if(["head","title","meta","base","body","br","annotation","option","script"].includes(tag))return true;if(matches(element,"[role=tabpan\
el], details *, [role=tabpanel] *"))return tag!=="style";return isRendered(element)||getComputedStyle(element).display==="contents"}function renderedHtml(limit){
let html="<!doctype html>";const pending=[document.documentElement];for(let next;html.length<=limit&&(next=pending.pop());){if(typeof next==="string"){html+=next}else if(next instanceof
Text){const script=next.parentNode instanceof HTMLScriptElement?next.parentNode:null;if(!script)html+=escapeMarkup(next.data);else if(script.type==="application\
/ld+json")html+=next.data.replaceAll("<","\\u003c")}else if(next instanceof Element&&belongsInMarkup(next)){const[element,tag]=[next,tagOf(next)];const given=MARKUP_ATTRIBUTES.
map(name=>[name,attribute(element,name)?.slice(0,4096)]);html+=`<${tag}${given.map(([name,value])=>value?` ${name}="${escapeMarkup(value)}"`:"").join("")}>`;if(!VOID_ELEMENTS.
has(tag))pending.push(`</${tag}>`);for(const child of childrenOf(element).reverse())pending.push(child)}}return{html:html.slice(0,limit),isCut:html.length>limit}}var PRESS_EVENTS=["pointerdown","mousedown","pointerup","mouseup","click","auxclick","dblclick","contextmenu"];var HOVERED=":hover:not(:root)";var PRESSED=":act\
ive:not(:root)";var GUARD_LIFETIME_MS=3e3;var guard=null;function prepareClick(id,align,willPress){const target=elementOf(id);if(!target)return STALE_REF;if(willPress&&
isDisabled(target))return obstacle("disabled","is disabled");if(target instanceof HTMLOptionElement&&target.closest("select"))return{isOption:true};const areas=clickAreasOf(
target);if(areas.length===0)return obstacle("not_visible","is hidden");const modal=topModal();if(modal&&!ancestorsOf(target).includes(modal))return obstacle("co\
vered",`is behind ${describe(modal)}`);if(areas.some(isMoving))return obstacle("moving","is still moving");let points=align?[]:clickablePoints(target,areas);for(const area of areas){
if(points.length>0)break;scrollIntoView(renderedElement(area),{block:align??"center",inline:align??"nearest",behavior:"instant"});points=clickablePoints(target,
areas)}if(points.length===0){const[point]=pointsOn(areas[areas.length-1]);return hitTestObstacle(point?elementAt(point):null,target)}guard=willPress?{target,expiresAt:performance.
now()+GUARD_LIFETIME_MS,point:null,miss:null,phase:"aimed"}:null;for(const type of PRESS_EVENTS)addEventListener(type,checkPress,true);return{points,checked:checkedNow(
target)}}async function prepareClickAtPoint({x,y},scroll){const scrollOffset=(at,from,size)=>at>=from&&at<from+size?from:at-size/2;scrollTo({left:scrollOffset(x,
scroll.x,innerWidth),top:scrollOffset(y,scroll.y,innerHeight),behavior:"instant"});await nextFrame();const point={x:x-scrollX,y:y-scrollY};const hit=elementAt(point);
guard=null;return hit?{point,under:describe(hit)}:obstacle("not_visible","is no longer on the page")}function suppressContextMenu(){const follow=event=>{const cancelIfLastListener=()=>(event.
cancelBubble||event.currentTarget===window)&&event.preventDefault();for(const node of event.composedPath())node.addEventListener("contextmenu",cancelIfLastListener,
{once:true})};addEventListener("contextmenu",follow,{capture:true,once:true})}function isUnderPointer(id){const target=elementOf(id);return target!==null&&clickAreasOf(
target).some(area=>matches(renderedElement(area),HOVERED))}function afterPress(){if(!guard)return STALE_REF;const{target,point,miss}=guard;if(miss)return miss;const areas=isConnected(
target)&&!isDisabled(target)?clickAreasOf(target):[];if(!point){guard.phase="clicked";return areas.length===0||areas.some(area=>matches(renderedElement(area),PRESSED))?
{points:[]}:null}const isInPlace=areas.length>0&&hitsTarget(target,elementAt(point));const points=isInPlace?[]:clickablePoints(target,areas);guard.phase=isInPlace||
points.length>0?"down":"withdrawn";return{points}}function afterClick(){if(!guard)return STALE_REF;const{target,miss,phase}=guard;guard=null;if(miss)return miss;
const validationMessage=validationMessageFor(target);return{withdrawn:phase==="withdrawn",checked:checkedNow(target),validationMessage}}function validationMessageFor(target){
const field=focusedElement();const submits=(target instanceof HTMLButtonElement||target instanceof HTMLInputElement)&&target.type==="submit";const isField=field instanceof
HTMLInputElement||field instanceof HTMLSelectElement||field instanceof HTMLTextAreaElement;return submits&&isField&&field.form===target.form&&field.matches(":us\
er-invalid")?`${describe(field)}: ${field.validationMessage}`:""}function checkedNow(target){const state=isConnected(target)?checkedState(target):null;return typeof state===
"boolean"?state:null}function checkPress(event){if(!guard||!event.isTrusted||!(event instanceof MouseEvent)||performance.now()>guard.expiresAt)return;const point={
x:event.clientX,y:event.clientY};if(event.type==="pointerdown"&&!guard.point){guard.point=point;guard.miss=checkHitTarget(guard.target,point)}else if(event.type===
"pointerup"&&guard.phase==="down"){const{target}=guard;const miss=checkHitTarget(target,point);const hasMovedAway=miss&&isConnected(target)&&!isDisabled(target)&&
clickablePoints(target,clickAreasOf(target)).length>0;guard.phase=miss?"withdrawn":"clicked";if(hasMovedAway)guard.miss=obstacle("moving","moved from under the \
pointer")}if(guard.miss){event.stopImmediatePropagation();if(event.type!=="pointerdown")event.preventDefault()}}function checkHitTarget(target,point){if(!isConnected(
target))return STALE_REF;if(isDisabled(target))return obstacle("disabled","is disabled");const hit=elementAt(point);return hitsTarget(target,hit)?null:hitTestObstacle(
hit,target)}function clickAreasOf(target){return[target,...labelsOf(target)].filter(area=>{const rendered=renderedElement(area);const isShown=isRendered(rendered,
{visibilityProperty:true})||getComputedStyle(rendered).display==="contents";return isShown&&renderedBoxes(rendered).length>0})}function clickablePoints(target,areas){
const direct=[];const overInnerListeners=[];const wanted=window===top?1:Infinity;for(const point of areas.flatMap(pointsOn)){const hit=elementAt(point);if(!hitsTarget(
target,hit))continue;if(pathToTarget(target,hit)?.some(hasClickListener))overInnerListeners.push(point);else if(direct.push(point)>=wanted)break}return direct.length>
0?direct:overInnerListeners}function hitsTarget(target,hit){const inner=pathToTarget(target,hit);if(!inner)return false;const control=inner.findLast(element=>CONTROL_ROLES.
has(roleOf(element)));return!control||ancestorsOf(control).includes(target)&&fills(control,target)}function fills(inner,outer){return pointsOn(outer).every(point=>{
const ancestors=ancestorsOf(elementAt(point));return ancestors.includes(inner)||!ancestors.includes(outer)})}function isStyledWrapperOf(target,wrapper){const isBox=target instanceof
HTMLInputElement&&target.parentElement===wrapper&&checkedState(target)!==null;return isBox&&Math.max(boxOf(wrapper).width,boxOf(wrapper).height)<=60}function pathToTarget(target,hit){
const ancestors=ancestorsOf(hit);const end=ancestors.findIndex(element=>element===target||element instanceof HTMLLabelElement&&element.control===target||isStyledWrapperOf(
target,element));return end<0?null:ancestors.slice(0,end)}var GRID=[.5,.15,.85];var MINOR_OVERFLOW_PX=100;async function scrollPane(id,pixels){const element=id?elementOf(id):null;if(id&&!element)return STALE_REF;const isCandidate=outer=>isPane(
outer)||isScriptScrolled(outer);const pane=element?ancestorsOf(element).find(isCandidate)??pagePane():mainPane(pixels);lastPane=pane??null;if(!pane||isScriptScrolled(
pane))return prepareWheel(pane??null);const frame=frameIds.get(pane);if(frame)return{frame};const before=pane.scrollTop;pane.scrollBy({top:pixels,behavior:"inst\
ant"});const distance=Math.round(Math.abs(pane.scrollTop-before));if(distance>0)await nextFrame();return{...scrollPosition(),distance}}var lastPane=null;var wheelAnchors=[];
function prepareWheel(pane){if(pane)scrollIntoView(pane,{block:"nearest",behavior:"instant"});const wheel=(pane&&pointsOn(pane).at(0))??{x:innerWidth/2,y:innerHeight/
2};const ancestors=ancestorsOf(elementAt(wheel));lastPane=pane??ancestors.find(isScriptScrolled)??null;wheelAnchors=ancestors.map(element=>({element,top:boxOf(element).
top}));return{wheel}}async function wheelDistance(){await nextFrame();const moves=wheelAnchors.filter(({element})=>isConnected(element)).map(({element,top:top2})=>Math.
abs(boxOf(element).top-top2));return Math.round(Math.max(0,...moves))}function isScriptScrolled(element){const isPage=element===document.documentElement||element===
document.body;return!isPage&&getComputedStyle(element).overflowY==="hidden"&&scrollRangeOf(element)>MINOR_OVERFLOW_PX}function scrollPosition(){if(!lastPane)return{
distance:0,position:0,max:0};const max=scrollRangeOf(lastPane);const isReversed=lastPane.scrollTop<0||getComputedStyle(lastPane).flexDirection==="column-reverse";
return{distance:0,position:Math.max(0,Math.round(lastPane.scrollTop+(isReversed?max:0))),max}}function mainPane(pixels){const ancestorChains=GRID.flatMap(y=>GRID.
map(x=>ancestorsOf(elementAt({x:innerWidth*x,y:innerHeight*y}))));const panes=[...new Set(ancestorChains.flat())].filter(element=>isPane(element)||frameIds.has(
element));panes.sort((a,b)=>viewportShareOf(b)-viewportShareOf(a));const overlay2=topModal()??ancestorChains[0].findLast(element=>getComputedStyle(element).position===
"fixed");const inOverlay=panes.filter(pane=>overlay2&&ancestorsOf(pane).includes(overlay2));const page=pagePane();const isPageMain=page&&scrollRangeOf(page)>MINOR_OVERFLOW_PX;
const large=panes.filter(pane=>viewportShareOf(pane)>.5);const ranked=inOverlay.length>0?inOverlay:isPageMain?[page,...large]:[...panes.slice(0,1),...large,...page?
[page]:[]];return ranked.find(pane=>canMove(pane,pixels))??ranked.at(0)}function pagePane(){const page=document.scrollingElement;const overflows=[document.documentElement,
document.body].map(element=>element&&getComputedStyle(element).overflowY);const overflow=overflows.find(value=>value!=="visible");return page&&scrollRangeOf(page)>
0&&overflow!=="hidden"&&overflow!=="clip"?page:null}function isPane(element){if(element===document.documentElement||element===document.scrollingElement)return false;
if(element===document.body&&getComputedStyle(document.documentElement).overflowY==="visible")return false;return/auto|scroll/.test(getComputedStyle(element).overflowY)&&
scrollRangeOf(element)>1}function scrollRangeOf(pane){return pane.scrollHeight-pane.clientHeight}function canMove(pane,pixels){return frameIds.has(pane)||(pixels<
0?pane.scrollTop>0:pane.scrollTop<scrollRangeOf(pane)-1)}function viewportShareOf(element){const{left,right,top:top2,bottom}=boxOf(element);const[width,height]=[
Math.min(right,innerWidth)-Math.max(left,0),Math.min(bottom,innerHeight)-Math.max(top2,0)];return width*height/(innerWidth*innerHeight)}var MAX_LINE=2e3;function itemsOf(node,items=[]){for(const child of node.children){if(typeof child==="string"){if(/\S/.test(child))items.push(child.trim())}else if(isWrapper(
child)){itemsOf(child,items)}else if(!isEmpty(child)){items.push(child)}}return items}function isWrapper({role,name,actionable}){return!actionable&&(role===""||
!name&&(role==="form"||role==="region"||role==="group"||role==="img"))}function isEmpty(node){if(node.actionable||node.value||/^(?:iframe|canvas|video|progressbar)$|cell$|header$/.
test(node.role)){return false}if(node.role==="img"&&node.name)return false;return node.children.every(child=>typeof child==="string"?!/\S/.test(child):isEmpty(child))}
function textOf(node,shouldSkip,limit=Infinity){let text="";const add=from=>{for(const child of from.children){if(text.length>limit)return;if(typeof child==="st\
ring"){if(/\S/.test(child))text+=` ${child.trim()}`}else if(!shouldSkip(child)){if(child.role==="img")text+=` ${child.name}`;else add(child)}}};add(node);return collapseWhitespace(
text)}function hasOwnRow(node){return node.actionable||node.role==="iframe"}function controlsIn(node,found=[]){for(const child of node.children){if(typeof child===
"string")continue;if(hasOwnRow(child))found.push(child);else controlsIn(child,found)}return found}function containsText(whole,part){const normalize=text=>text.replace(
/\s+/g,"").toLowerCase();return whole===part||normalize(whole).includes(normalize(part))}function rowOf(node,depth,name,text){const id=node.actionable?idOf(node.
element):0;const frame=node.role==="iframe"?frameIds.get(node.element)??"":"";const isBlank=/^(?:button|clickable|link)$/.test(node.role)&&!name&&!text&&controlsIn(
node).length===0;return[depth,node.role,name,id,isBlank?[...node.states,...hintFor(node.element)]:node.states,text,frame,unclippedValue(node)]}function hintFor(element){
const parts=[element,...unclobbered(element).querySelectorAll("*")].slice(0,4);const clues=["href","data-testid","data-icon","id","src"].map(name=>parts.map(part=>attribute(
part,name)));const classes=parts.map(part=>attribute(part,"class")).reverse();const hint=[...clues.flat(),...classes].find(clue=>clue&&clue.length>2&&!/^(?:data|javascript):/.
test(clue));return hint?[`hint=${JSON.stringify(collapseWhitespace(hint).slice(-40))}`]:[]}function addTextRows(rows,depth,text){for(let start=0,end;start<text.
length;start=end){end=start+MAX_LINE;if(end<text.length){const piece=text.slice(start,end);const space=Math.max(piece.lastIndexOf(" "),piece.lastIndexOf("\n"));
end=space>0?start+space+1:end-Number(/[\ud800-\udbff]$/.test(piece))}rows.push([depth,"text","",0,[],text.slice(start,end).trimEnd(),"",""])}}function fitsOnLine(text){
return text.length<=MAX_LINE}var MAX_NAME=300;function fullRows(root){const rows=[];addItems(rows,itemsOf(root),0);return rows}function addItems(rows,items,depth){items.forEach((item,index)=>{
if(typeof item!=="string"){return item.actionable?addControl(rows,item,depth):addStructure(rows,item,depth)}if(!isLabelOf(item,items[index+1])&&!isLabelOf(item,
items[index-1]))addTextRows(rows,depth,item)})}function isLabelOf(text,neighbour){if(typeof neighbour!=="object"||!neighbour.actionable||neighbour.role==="link")
return false;return neighbour.name.toLowerCase()===text.replace(/\s*\*$/,"").toLowerCase()||neighbour.name===text}function addControl(rows,node,depth){const text=textOf(
node,hasOwnRow);const inner=controlsIn(node);const takesText=!node.name&&inner.length===0&&text.length<=MAX_NAME&&node.role!=="combobox";const name=takesText?text:
node.name;if(name.length<=MAX_NAME&&containsText(name,text)){rows.push(rowOf(node,depth,name,node.value));addItems(rows,inner,depth+1)}else{addWithItems(rows,node,
depth,clip(name,containsText(name,text)?60:MAX_NAME),itemsOf(node))}}function addStructure(rows,node,depth){const items=node.role==="img"&&node.name?controlsIn(
node):itemsOf(node);const[first]=items;const isText=items.every(item=>typeof item==="string");const firstText=typeof first==="object"&&first.role==="heading"?textOf(
first,()=>false):first;const name=firstText===node.name?"":clip(node.name,MAX_NAME);const isBare=!name&&node.states.length===0;if(node.role==="heading"&&isText&&
!name&&fitsOnLine(items.join(" "))){rows.push(rowOf(node,depth,items.join(" "),""))}else if(node.role==="row"&&isPlainRow(items)){if(items.length>0)rows.push(rowOf(
node,depth,name,items.map(cellText).join(" | ").trim()))}else if(isBare&&isCell(node)&&items.length===1&&typeof first==="object"){addItems(rows,items,depth)}else if(isBare&&
node.role==="listitem"&&typeof first==="object"&&items.slice(1).every(isList)){addItems(rows,[first],depth);addItems(rows,items.slice(1),depth+1)}else{addWithItems(
rows,node,depth,name,items)}}function addWithItems(rows,node,depth,name,items){const[first,second]=items;const sharesRow=!node.value&&typeof first==="string"&&fitsOnLine(
first)&&!isLabelOf(first,second);rows.push(rowOf(node,depth,name,sharesRow?first:node.value));addItems(rows,sharesRow?items.slice(1):items,depth+1)}function isList(item){
return typeof item==="object"&&item.role==="list"}function isCell({role}){return role.endsWith("cell")||role.endsWith("header")}function isPlainRow(cells){const isPlain=cell=>typeof cell===
"object"&&isCell(cell)&&!cell.actionable&&!cell.name&&cell.states.length===0&&itemsOf(cell).every(item=>typeof item==="string");return cells.every(isPlain)&&fitsOnLine(
cells.map(cellText).join(" | "))}function cellText(cell){return(typeof cell==="string"?cell:itemsOf(cell).join(" ")).replaceAll("|","\\|")}var MAX_LABEL=120;var MAX_MESSAGE=600;var MAX_OPTIONS=20;var MAX_ROW_TEXT=400;var MAX_ROW_CONTROLS=8;function shortRows(root){const rows=[];const contexts=duplicateContexts(
root);const add=(node,depth)=>{const context=contexts.get(node);if(context)rows.push([depth++,"row","",0,[],context,"",""]);const row=shortRow(node,depth);if(row)
rows.push(row);const inner=row&&node.role!=="heading"?depth+1:depth;const children=node.children.filter(child=>typeof child!=="string");const shown=node.element instanceof
HTMLSelectElement?children.slice(0,MAX_OPTIONS):children;for(const child of shown)add(child,inner);if(shown.length<children.length){addTextRows(rows,inner,`${children.
length-shown.length} more options; type a label to choose it`)}};add(root,0);return rows}function shortRow(node,depth){const name=clip(node.name,MAX_LABEL);if(hasOwnRow(
node)){const text=clip(textOf(node,hasOwnRow,MAX_LABEL),MAX_LABEL);if(!name&&node.role!=="combobox")return rowOf(node,depth,text,node.value);return rowOf(node,depth,
name,node.value||(containsText(node.name,text.replace(/…$/,""))?"":text))}switch(node.role){case"heading":{const isRedundant=!textOf(node,hasOwnRow,1)||isInsideControl(
node);return isRedundant?null:rowOf(node,depth,clip(textOf(node,()=>false,MAX_LABEL),MAX_LABEL),"")}case"alert":case"alertdialog":case"dialog":{const text=textOf(
node,inner=>hasOwnRow(inner)||isMessage(inner)||inner.role==="heading",MAX_MESSAGE);return text||node.role!=="alert"?rowOf(node,depth,name,clip(text,MAX_MESSAGE)):
null}case"group":case"radiogroup":return name&&controlsIn(node).length>0?rowOf(node,depth,name,""):null;default:return null}}function isMessage({role}){return role===
"alert"||role.endsWith("dialog")}function isInsideControl(node){for(let outer=node.parent;outer;outer=outer.parent){if(outer.actionable&&!outer.states.includes(
"scrollable"))return true}return false}function duplicateContexts(root){const groups=new Map;for(const pending=controlsIn(root);pending.length>0;){const node=pending.
pop();if(node.role==="option"||node.role==="iframe")continue;controlsIn(node,pending);const key=`${node.role} ${node.name||textOf(node,hasOwnRow,MAX_LABEL)}`;const group=groups.
get(key)??[];groups.set(key,group);group.push(node)}const contexts=new Map;for(const duplicates of groups.values()){if(new Set(duplicates.map(destinationOf)).size>
1)addContexts(duplicates,contexts)}return contexts}function destinationOf({element}){const href=element instanceof HTMLAnchorElement?element.getAttribute("href")??
"":"";return element instanceof HTMLAnchorElement&&!/^(?:#$|javascript:)/.test(href)?element.href:element}function addContexts(duplicates,contexts){const duplicatesUnder=new Map;
for(const duplicate of duplicates){for(let outer=duplicate.parent;outer;outer=outer.parent){duplicatesUnder.set(outer,(duplicatesUnder.get(outer)??0)+1)}}for(const duplicate of duplicates){
let[row,context]=[duplicate,""];let isDistinguished=false;for(let outer=duplicate.parent;outer&&duplicatesUnder.get(outer)===1;outer=outer.parent){isDistinguished||=
outer.actionable||contexts.has(outer)||outer.name!==""&&outer.role.endsWith("group");const isSection=outer.role==="list"||outer.role==="navigation";if(isSection||
outer.role!=="row"&&controlsIn(outer).length>MAX_ROW_CONTROLS)break;const text=textOf(outer,inner=>hasOwnRow(inner)||inner.role==="heading",MAX_ROW_TEXT);if(text.
length>MAX_ROW_TEXT&&context)break;if(text!==context)[row,context]=[outer,text]}if(duplicate.role!=="link")context||=textBefore(duplicate);if(!isDistinguished&&
/[\p{L}\p{N}]/u.test(context)&&!containsText(duplicate.name,context)){contexts.set(row,clip(context,80))}}}function textBefore(node){const siblings=node.parent?.
children??[];const before=siblings[siblings.indexOf(node)-1];return typeof before==="string"?before.trim().slice(-80):""}var FIELDS=":is(input, select, textarea, [role=combobox], [role=checkbox], [role=radio], [role=switch], [role=textbox])";var MAX_CLICKABLE_TEXT=300;var MAX_INNER_CONTROLS=2;
var MAX_SEGMENT_TEXT=20;function delegatesClicks(element){if(matches(element,"ul, ol, menu, table, thead, tbody"))return true;const children=childrenOf(element).
filter(child=>child instanceof Element||child.textContent?.trim());const[first]=children;if(children.length<3||!(first instanceof Element))return false;const isSegment=child=>{
const{length}=textIn(child);return child instanceof Element&&tagOf(child)===tagOf(first)&&length>0&&length<=MAX_SEGMENT_TEXT&&boxOf(child).top===boxOf(first).top};
return!(tagOf(element)==="tr"&&hasClickListener(element))&&children.every(isSegment)}function isSeparateClickTarget(element,control){if(isRootOrBody(element))return false;
if(element instanceof HTMLLabelElement&&element.control){return attribute(element.control,"aria-hidden")==="true"}const id=attribute(element,"id");if(id&&labelIdsIn(
rootOf(element)).has(id))return false;return control===""||hasClickListener(element)&&textIn(element)!==textIn(parentOf(element))}var labelIds=new Map;function labelIdsIn(root){
const idsOf=field=>matches(field,FIELDS)&&attribute(field,"aria-labelledby")?.split(/\s+/)||[];const ids=labelIds.get(root)??new Set([...root.querySelectorAll("\
[aria-labelledby]")].flatMap(idsOf));labelIds.set(root,ids);return ids}function isClickable(node,pointer){let[textLength,controls]=[0,0];for(const pending=[...node.
children];pending.length>0;){const child=pending.pop();if(typeof child==="string")textLength+=child.trim().length;else if(child.actionable)controls++;else for(const inner of child.
element instanceof HTMLLabelElement?controlsIn(child):child.children){pending.push(inner)}}const{width,height}=boxOf(node.element);if(node.role==="iframe"||textLength===
0&&(controls>0||width*height===0))return false;const isItem=controls<=MAX_INNER_CONTROLS||node.role==="row"||node.role==="listitem";return pointer||textLength<=
MAX_CLICKABLE_TEXT&&isItem}function textIn(node){return(node&&unclobbered(node).textContent?.trim())??""}var OFFSCREEN_PX=-999;function clipStateOf(element,style,overflow,outer){if(isRootOrBody(element))return"";const{position}=style;const escapes=position==="fixed"||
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
test(element.type))return false;return labelsOf(element).some(label=>isRendered(label,{visibilityProperty:true})&&boxOf(label).width>1)}var LEAF_TAGS=setOf("audio canvas embed frame iframe img input meter progress textarea video");var ORDINARY_TAGS=setOf("a b code dd div dl dt em i li ol p pre s\
ection span strong table tbody td tr ul");var ORDINARY_DISPLAYS=setOf(`block flex grid inline inline-block list-item table table-cell table-row
  table-row-group`);var pageInfo={generating:new Set,overlay:[],focused:null};function buildTree(){const start=topModal()??document.documentElement;const root=newNode(
start,"",null);labelIds.clear();withGeneratedText(generating=>{pageInfo={generating,overlay:overlayInFront(),focused:focusedElement()};if(start){visit(start,root,
{clipState:"",transparent:false,pointer:false,delegated:false,control:""},false)}});return root}function visit(element,parent,outer,isInOrdinary){const tag=tagOf(
element);if(NEVER_RENDERED.has(tag))return;const isPlain=!unclobbered(element).hasAttributes();if(!isPlain&&attribute(element,"inert")!==null)return;if(!isPlain&&
attribute(element,"aria-hidden")==="true"&&!pageInfo.overlay.includes(element))return;if(tag==="input"&&!outer.clipState&&hasVisibleLabel(element)){return void addNode(
element,roleOf(element),parent)}if(tag==="textarea"&&element===pageInfo.focused)return void addNode(element,roleOf(element),parent);const style=getComputedStyle(
element);const{display}=style;const isOrdinary=ORDINARY_TAGS.has(tag)&&ORDINARY_DISPLAYS.has(display);if(display==="none"||!(isOrdinary&&isInOrdinary)&&display!==
"contents"&&!isRendered(element))return;if(tag==="br")return void addNode(element,"",parent);const isInline=display==="inline"||display==="contents"||display.endsWith(
"math")&&tag!=="math";const overflow=isInline?"visible":style.overflowY;const clipState=isInline?outer.clipState:clipStateOf(element,style,overflow,outer.clipState);
const transparent=outer.transparent||style.opacity==="0"&&!willFadeIn(element,style);const pointer=style.cursor==="pointer";const isVisible=!clipState&&style.visibility===
"visible";let role=isVisible?roleOf(element):"";if(transparent&&(!CONTROL_ROLES.has(role)||style.pointerEvents==="none"))role="";if(role==="iframe"&&Math.min(element.
clientWidth,element.clientHeight)<=1)return;if(isVisible&&tag==="object"&&frameIds.has(element))role="iframe";const isControl=CONTROL_ROLES.has(role);const hasListener=hasClickListener(
element);const hasClickHint=hasListener||pointer&&!outer.pointer||outer.delegated;const delegates=hasClickHint&&!isControl&&!outer.control&&delegatesClicks(element);
const mayBeClickable=hasClickHint&&isVisible&&!transparent&&!isControl&&!delegates&&isSeparateClickTarget(element,outer.control);const scrolls=isVisible&&!isControl&&
(overflow==="auto"||overflow==="scroll")&&hasMoreToScroll(element);const needsNode=role!==""||mayBeClickable||tag==="label"||!(isInline||display.startsWith("inl\
ine"));const node=needsNode||scrolls?addNode(element,role,parent):parent;if(element instanceof HTMLSelectElement)return isControl?addOptions(element,node):void 0;
if(element instanceof HTMLImageElement&&element.useMap&&isVisible)addAreas(element,parent);if(!LEAF_TAGS.has(tag)&&role!=="iframe"&&!(isControl&&isEditingHost(element))){
const control=isControl&&role!=="listbox"?role:outer.control;const isSame=clipState===outer.clipState&&transparent===outer.transparent&&pointer===outer.pointer&&
delegates===outer.delegated;const scope=isSame&&control===outer.control?outer:{clipState,transparent,pointer,delegated:delegates,control};const gap=node===parent&&
!isInline?" ":"";addText(node,gap);if(tag==="sup"&&!control&&/\d$/.test(lastText(node)))addText(node,"^");if(isInline||style.contentVisibility!=="hidden"){visitChildren(
element,node,style,isVisible&&!transparent,scope,isOrdinary)}addText(node,gap)}if(mayBeClickable&&isClickable(node,pointer))makeActionable(node,"clickable");if(scrolls)
makeActionable(node,"region").states.push("scrollable")}function visitChildren(element,node,style,showsText,scope,isOrdinary){const children=contentsOf(element);
const rendersChildren=isOrdinary&&typeof children[0]==="object"&&style.content==="normal";const hasText=showsText&&!(element instanceof HTMLDetailsElement&&!element.
open);const generates=hasText&&(children.length===0&&mayGenerateText(element)||pageInfo.generating.has(element));if(generates)addText(node,generatedText(element,
"::before"));let previous=null;let keepsSpace,hasSize;for(const child of children){if(typeof child==="string"||child instanceof Text){previous=null;if(!hasText)
continue;const data=typeof child==="string"?child:child.data;const isBlank=!/\S/.test(data);if(isBlank&&typeof node.children.at(-1)!=="string")continue;if(/\n| {2}/.
test(data)&&(keepsSpace??=style.whiteSpaceCollapse!=="collapse"))addText(node,data);else if(isBlank)addText(node," ");else if(hasSize??=style.fontSize!=="0px"){
addText(node,/[^\S ]| {2}/.test(data)?data.replace(/\s+/g," "):data)}}else if(child instanceof Element){if(previous&&/[\p{L}\p{N}]$/u.test(lastText(node))&&isSpacedFrom(
previous,child))addText(node," ");visit(child,node,scope,rendersChildren);previous=child}else{previous=null}}if(generates)addText(node,generatedText(element,"::\
after"))}function lastText({children}){const last=children.at(-1);return typeof last==="string"?last.slice(-2):""}function isSpacedFrom(left,right){if(!/^[\p{L}\p{N}]/u.
test(unclobbered(right).textContent))return false;const[before,after]=[getComputedStyle(left),getComputedStyle(right)];return[before.marginRight,before.paddingRight,
after.marginLeft,after.paddingLeft].some(gap=>parseFloat(gap)>2)}function newNode(element,role,parent){return{role,name:"",element,parent,children:[],actionable:false,
states:[],value:""}}function addNode(element,role,parent){const node=newNode(element,role,parent);parent.children.push(node);if(!role)return node;node.name=nameOf(
element,role);node.actionable=CONTROL_ROLES.has(role)||(role==="video"||role==="audio")&&matches(element,"[controls]");if(node.actionable||role==="meter"||role===
"progressbar"){node.states=statesOf(element,role);node.value=displayValue(element);const placeholder=node.value?"":placeholderOf(element);if(placeholder&&placeholder!==
node.name)node.states.push(`placeholder=${JSON.stringify(placeholder)}`)}else if(role==="heading"){node.states.push(`level=${Number(attribute(element,"aria-leve\
l")??tagOf(element)[1])||2}`)}else if(element instanceof HTMLOListElement){node.states.push(element.start===1?"ordered":`ordered from ${element.start}`)}else if(element instanceof
HTMLTableCellElement&&element.rowSpan+element.colSpan>2){node.states.push(`rows=${element.rowSpan} columns=${element.colSpan}`)}else if(attribute(element,"aria-\
selected")==="true"&&role!=="tabpanel"){node.states.push("selected")}return node}function addText({children},text){const last=children.at(-1);if(typeof last==="\
string"){children[children.length-1]+=last.endsWith(" ")&&/^ (?! )/.test(text)?text.slice(1):text}else if(text){children.push(text)}}function addOptions(select,node){
for(const option of select.options){if(getComputedStyle(option).display!=="none")addNode(option,"option",node)}}function addAreas(image,parent){const map=[...rootOf(
image).querySelectorAll("map")].find(({name})=>`#${name}`===image.useMap);for(const area of map?.querySelectorAll("area[href]")??[])addNode(area,"link",parent)}
function hasMoreToScroll(element){return element!==document.scrollingElement&&unclobbered(element).scrollHeight>unclobbered(element).clientHeight+20}function makeActionable(node,role){
if(!node.actionable)node.states=[...new Set([...node.states,...statesOf(node.element,role)])];node.actionable=true;node.role||=role;node.name||=nameOf(node.element,
node.role);return node}var upload=null;function pickFileField(id,chooser){const element=chooser===null?elementOf(id):elementEvenIfDetached(registeredElementId(chooser));const field=element instanceof
HTMLLabelElement?element.control:element;if(!(field instanceof HTMLInputElement)||field.type!=="file"||isDisabled(field))return null;const current={field,taken:null};
for(const listener of[window,field]){listener.addEventListener("input",()=>current.taken??=field.files?.length?[...field.files]:null,{capture:true,once:true})}upload=
current;return field.multiple}function fileField(){return upload?.field}function uploadResult(){const held=[...upload?.field.files??[]];const taken=upload?.taken??
held;const kinds=upload?.field.accept.toLowerCase().split(",").map(kind=>kind.trim()).filter(Boolean)??[];const isAccepted=({name,type})=>kinds.some(kind=>kind.
startsWith(".")?name.toLowerCase().endsWith(kind):type.startsWith(kind.split("*")[0]));return{taken:taken.length,isEmptied:held.length===0,wanted:taken.every(isAccepted)?
"":kinds.join(", ")}}function snapshot(full,listenerNodeIds){setClickListeners(listenerNodeIds);const root=buildTree();return JSON.stringify(full?fullRows(root):shortRows(root))}async function yieldToPage(){
return{isAnimating:await hasPendingAnimation(),title:document.title}}var entry={title:()=>document.title,snapshot,registerNodes,setInternals,countSearchableNodes,
internalsCandidates,possibleShadowHosts,loadLazyFrame,prepareClick,afterPress,afterClick,isUnderPointer,toParentPoints,toReachableParentPoints,blockingOverlay,suppressContextMenu,
prepareClickAtPoint,elementsWithText,dropPoint,receivedDrop,nextFrame,pickFileField,fileField,uploadResult,prepareField,afterKey,insertLines,insertSecret,readField,
chooseOption,applyPick,expectKey,receivedKey,selectedText,scrollPane,scrollPosition,wheelDistance,ignorePendingWork,yieldToPage,listImages,cornersOf,drawAnnotations,
removeAnnotations,renderedHtml};return __toCommonJS(api_exports);})();
