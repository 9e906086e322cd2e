"use strict";var bundle=(()=>{var __defProp=Object.defineProperty;var __getOwnPropDesc=Object.getOwnPropertyDescriptor;var __getOwnPropNames=Object.getOwnPropertyNames;var __hasOwnProp=Object.prototype.hasOwnProperty;var __export=(target,all)=>{for(var name in all)__defProp(target,name,{get:all[name],enumerable:true})};var __copyProps=(to,from,except,desc)=>{if(from&&typeof from===
"object"||typeof from==="function"){for(let key of __getOwnPropNames(from))if(!__hasOwnProp.call(to,key)&&key!==except)__defProp(to,key,{get:()=>from[key],enumerable:!(desc=
__getOwnPropDesc(from,key))||desc.enumerable})}return to};var __toCommonJS=mod=>__copyProps(__defProp({},"__esModule",{value:true}),mod);var hooks_exports={};__export(hooks_exports,{entry:()=>entry});var{apply,construct}=Reflect;var{then}=Promise.prototype;var{stringify}=JSON;var nativeSetTimeout=setTimeout.bind(window);var{addEventListener:addEventListener2,
dispatchEvent}=EventTarget.prototype;var{preventDefault}=Event.prototype;var NativeCustomEvent=CustomEvent;var readDetail=Object.getOwnPropertyDescriptor(CustomEvent.
prototype,"detail")?.get;function hook(owner,name,replacement){if(typeof owner[name]!=="function")return;owner[name]=new Proxy(owner[name],{apply:(native,self,args)=>replacement(
(...given)=>apply(native,self,given.length>0?given:args),args,self)})}function hookGetter(owner,name,replacement){const descriptor=Object.getOwnPropertyDescriptor(
owner,name)??{};hook(descriptor,"get",replacement);Object.defineProperty(owner,name,descriptor)}var Channel=class{constructor(name){this.name=name}on(topic,handle){
const listener=event=>{apply(preventDefault,event,[]);try{handle(apply(readDetail,event,[]))}catch{}};apply(addEventListener2,window,[`${this.name}:${topic}`,listener])}send(target,topic,detail){
const options={detail,composed:true,cancelable:true};return apply(dispatchEvent,target,[new NativeCustomEvent(`${this.name}:${topic}`,options)])}};var MAX_REPORT_CHARS=4000001;function hookClipboard(tracker,channel){const copied=formats=>tracker.report(`copy ${stringify(formats)}`.slice(0,MAX_REPORT_CHARS));
hookCopyEvents(copied);if(typeof Clipboard==="function")hookAsyncClipboard(tracker,copied);let expected=null;channel.on("expect-paste",text=>expected=text);channel.
on("paste-done",()=>expected=null);addEventListener("paste",event=>{if(expected===null||!event.isTrusted||event.clipboardData?.getData("text/plain")===expected)
return;event.preventDefault();event.stopImmediatePropagation();tracker.report("paste-cancelled")},true)}function hookCopyEvents(copied){const given=new WeakMap;
hook(DataTransfer.prototype,"setData",(call,[type,data],transfer)=>{const formats=given.get(transfer);if(formats)formats[/^text$/i.test(type)?"text/plain":String(
type).toLowerCase()]=String(data);return call()});const onCopy=event=>{if(!event.isTrusted||!event.clipboardData)return;const formats={};given.set(event.clipboardData,
formats);let selected=selectedFormats();const reread=()=>{if(String(getSelection())!==selected["text/plain"])selected=selectedFormats()};const path=event.composedPath();
for(const node of path)node.addEventListener(event.type,reread);nativeSetTimeout(()=>{for(const node of path)node.removeEventListener(event.type,reread);const result=event.
defaultPrevented?formats:selected;if(Object.keys(result).length>0)copied(result)})};addEventListener("copy",onCopy,true);addEventListener("cut",onCopy,true)}function selectedFormats(){
let field=document.activeElement;while(field?.shadowRoot?.activeElement)field=field.shadowRoot.activeElement;const selection=getSelection();const isField=field instanceof
HTMLInputElement||field instanceof HTMLTextAreaElement;const isSecret=field instanceof HTMLInputElement&&(/password/.test(field.type+field.autocomplete)||getComputedStyle(
field).getPropertyValue("-webkit-text-security")!=="none");const text=isSecret?"":String(selection);if(!text||!selection?.rangeCount)return{};if(isField)return{
"text/plain":text};const{body}=document.implementation.createHTMLDocument();body.append(selection.getRangeAt(0).cloneContents());return body.firstElementChild?{
"text/plain":text,"text/html":body.innerHTML}:{"text/plain":text}}function hookAsyncClipboard(tracker,copied){const write=(call,read)=>{if(!navigator.userActivation.
isActive)return call();const work=tracker.start(()=>"copy",null);apply(then,call(),[null,()=>{}]);return tracker.follow(apply(then,read(),[copied]),work)};hook(
Clipboard.prototype,"writeText",(call,[text])=>write(call,async()=>({"text/plain":String(text)})));hook(Clipboard.prototype,"write",(call,[items])=>write(call,async()=>{
const formats={};for(const type of items[0].types){if(type.startsWith("text/"))formats[type]=await(await items[0].getType(type)).text()}return formats}))}var CLICK_EVENT=/^(?:(?:dbl)?click|(?:mouse|pointer)(?:down|up))$/;var MAX_TARGETS=500;var MAX_SELECTORS=500;var MAX_SOURCE_CHARS=2e4;var{toString}=Function.prototype;
var TESTS=[[/\.(?:closest|matches|is)(?:\?\.)?\(\s*(?:'([^'\\]+)'|"([^"\\]+)"|`([^`$\\]+)`)/g,selector=>selector],[/\.(?:tagName|nodeName|localName)(?:\.to\w+Case\(\))?\s*[=!]==?\s*['"`](\w+)/g,
tag=>tag.toLowerCase()],[/\.(?:classList\.contains|hasClass)\(\s*['"`]([\w-]+)/g,name=>`.${name}`],[/target\.id\s*[=!]==?\s*['"`]([\w-]+)/g,id=>`#${id}`],[/target\??\.dataset\??\.(\w+)/g,
key=>`[data-${key.replace(/[A-Z]/g,"-$&").toLowerCase()}]`],[/target\.(?:get|has)Attribute\(\s*['"`](data-[\w-]+)/g,name=>`[${name}]`],[/\.(cell|row)Index\b/g,kind=>kind===
"cell"?"td":"tr"]];function hookDelegation(channel,onListener){let targets=[];const selectorsByTarget=new WeakMap;const known=new WeakMap;const selectorsOf=listener=>{
if(typeof listener!=="function")return[];if(!known.has(listener))known.set(listener,selectorsIn(apply(toString,listener,[])));return known.get(listener)??[]};const record=(target,selectors)=>{
if(!selectorsByTarget.has(target)&&targets.length<MAX_TARGETS){targets.push(new WeakRef(target));selectorsByTarget.set(target,new Set)}const recorded=selectorsByTarget.
get(target);for(const selector of selectors)if(recorded&&recorded.size<MAX_SELECTORS)recorded.add(selector)};hook(EventTarget.prototype,"addEventListener",(call,[
type,listener],target)=>{try{onListener(target??window,type);if(typeof type==="string"&&CLICK_EVENT.test(type)){const selectors=selectorsOf(listener);const mayDelegate=selectors.
length>0||jQueryKeys(target).length>0&&target.firstElementChild;if(mayDelegate)record(target??window,selectors)}}catch{}return call()});channel.on("delegation",
()=>{targets=targets.filter(target=>target.deref());const added=targets.flatMap(target=>target.deref()??[]).map(target=>({target,selectors:selectorsByTarget.get(
target)??[]}));const roots=[window,document,document.body,...document.body?.querySelectorAll(":scope > div, main")??[]];const assigned=roots.map(target=>({target,
selectors:selectorsOf(Object(target).onclick)}));for(const{target,selectors}of[...added,...assigned]){const all=[...selectors,...jQuerySelectors(target)];if(target&&
all.length>0)channel.send(target,"delegation-answer",stringify(all))}})}function selectorsIn(source){if(source.length>MAX_SOURCE_CHARS||!/\btarget\b/.test(source))
return[];return TESTS.flatMap(([pattern,toSelector])=>[...source.matchAll(pattern)].map(match=>toSelector(match[1]??match[2]??match[3])))}function jQuerySelectors(target){
const events=jQueryKeys(target).flatMap(key=>Object.entries(Reflect.get(target,key)?.events??{}));return events.flatMap(([type,handlers])=>CLICK_EVENT.test(type)?
handlers.flatMap(each=>each.selector||[]):[])}function jQueryKeys(target){return target instanceof Node?Object.keys(target).filter(key=>/^jQuery\d+$/.test(key)):
[]}function hookFiles(tracker,channel){let isUploading=false;channel.on("uploading",detail=>isUploading=detail==="true");hook(window,"showOpenFilePicker",(call,[options])=>{
if(!isUploading)return call();const input=Object.assign(document.createElement("input"),{type:"file",multiple:!!options?.multiple});return new Promise(resolve=>{
input.addEventListener("change",()=>resolve([...input.files??[]].map(readOnlyHandle)));input.click()})});for(const name of["files","items"]){hookGetter(DataTransfer.
prototype,name,call=>{if(isUploading&&window.event?.type==="drop")tracker.report("drop-read");return call()})}const stagedFile=item=>isUploading&&window.event?.
isTrusted===false?item.getAsFile():null;hook(DataTransferItem.prototype,"webkitGetAsEntry",(call,_,item)=>{const file=stagedFile(item);return file?entryOf(file):
call()});hook(DataTransferItem.prototype,"getAsFileSystemHandle",(call,_,item)=>{const file=stagedFile(item);return file?Promise.resolve(readOnlyHandle(file)):call()});
for(const name of["arrayBuffer","text"]){hook(Blob.prototype,name,call=>tracker.follow(call(),tracker.start(()=>"",null)))}for(const name of["readAsArrayBuffer",
"readAsBinaryString","readAsDataURL","readAsText"]){hook(FileReader.prototype,name,(call,_,reader)=>{const[result,work]=[call(),tracker.start(()=>"",null)];tracker.
byTarget.set(reader,work);const ended=new Promise(resolve=>reader.addEventListener("loadend",resolve,{once:true}));apply(then,ended,[()=>tracker.run(work,()=>{})]);
return result})}}function entryOf(file){const give=receive=>void setTimeout(()=>receive(file));return{isFile:true,isDirectory:false,name:file.name,fullPath:`/${file.
name}`,file:give}}function readOnlyHandle(file){const permission=async({mode}={})=>mode==="readwrite"?"denied":"granted";const handle={kind:"file",name:file.name,
getFile:async()=>file,queryPermission:permission,requestPermission:permission,isSameEntry:async other=>other===handle,createWritable:()=>Promise.reject(new DOMException(
"The file is read-only.","NotAllowedError"))};return Object.setPrototypeOf(handle,FileSystemFileHandle.prototype)}function hookKeys(tracker,channel){let[isGuarding,wasInterrupted]=[false,false];channel.on("guard-keys",state=>{isGuarding=state==="on";wasInterrupted=false});for(const name of[
"alert","confirm","prompt"])hook(window,name,call=>(wasInterrupted=true,call()));navigation.addEventListener("navigate",event=>wasInterrupted||=!event.destination.
sameDocument);const check=event=>{if(!isGuarding||!event.isTrusted)return;const state=wasInterrupted||tracker.hasShortTimer()?"busy":"ready";if(channel.send(window,
`key-${state}`,`${event.type} ${event.timeStamp}`))return;event.stopImmediatePropagation();event.preventDefault()};for(const type of["keydown","keyup"])addEventListener(
type,check,true)}var MAX_TIMER_MS=500;var FAST_TIMER_MS=50;var LOOP_GRACE_MS={afterInput:500,otherwise:100};var MAX_DEPTH=64;var MICROTASK_HOPS=32;var INPUT_EVENT=/^(?:pointer|mouse|key|focus|composition)|^(?:click|beforeinput|input|change|submit|blur)$/;
var RECURRING_EVENT=/^(?:animationiteration|timeupdate|mousemove|pointermove)$/;var BACKGROUND={generation:-1,parent:null,site:"",delay:0,afterInput:false,since:0,
size:0};function withOwnMethods(collection){return Object.defineProperties(collection,Object.getOwnPropertyDescriptors(Object.getPrototypeOf(collection)))}var WorkTracker=class{generation=0;pending=withOwnMethods(
new Set);running=null;byTarget=withOwnMethods(new WeakMap);portWork=BACKGROUND;queueMicrotask=queueMicrotask.bind(window);now=performance.now.bind(performance);elements=document.
getElementsByTagName("*");constructor(report){this.report=report}ignorePending(){this.generation++;this.pending.clear();this.report("idle")}hasShortTimer(){let found=false;
this.pending.forEach(({delay})=>found||=delay!==null&&delay<=FAST_TIMER_MS);return found}start(siteOf,delay){try{const parent=this.cause();if(parent.generation!==
this.generation||(delay??0)>MAX_TIMER_MS)return BACKGROUND;const work={...parent,parent,site:siteOf(),delay,since:this.now(),size:0};if(delay===null?isPolling(work):
this.isEndless(work,delay))return BACKGROUND;if(this.pending.add(work).size===1)this.report("busy");return work}catch{return BACKGROUND}}finish(work){if(this.pending.
delete(work)&&this.pending.size===0)this.report("idle")}run(work,callback){this.running=work;try{return callback()}finally{let hops=MICROTASK_HOPS;const hop=()=>{
if(hops-- >0)return this.queueMicrotask(hop);if(this.running===work)this.running=null;this.finish(work)};hop()}}follow(promise,work){return apply(then,promise,[
value=>this.run(work,()=>value),error=>this.run(work,()=>{throw error})])}cause(){const event=window.event?.isTrusted?window.event:null;const target=event?.target;
const root={...BACKGROUND,generation:this.generation,afterInput:event?INPUT_EVENT.test(event.type):false};if(this.running)return this.running;if(target instanceof
MessagePort)return this.portWork;if(target instanceof WebSocket)return this.byTarget.get(target)??BACKGROUND;if(target instanceof EventSource||target instanceof
Worker)return BACKGROUND;if(event&&RECURRING_EVENT.test(event.type))return BACKGROUND;return target&&this.byTarget.get(target)||root}isEndless(work,delay){const ancestors=ancestorsOf(
work);if(ancestors.length>MAX_DEPTH)return true;const isEarlierIteration=earlier=>earlier.delay!==null&&earlier.site.startsWith(work.site);if(delay>FAST_TIMER_MS){
const first=ancestors.findLast(earlier=>isEarlierIteration(earlier)&&Number(earlier.delay)>FAST_TIMER_MS);return first!==void 0&&!(work.afterInput&&this.now()+delay-
first.since<=LOOP_GRACE_MS.afterInput)}const slow=ancestors.findIndex(earlier=>earlier.delay===null||earlier.delay>FAST_TIMER_MS);const iteration=ancestors.slice(
0,slow<0?void 0:slow).find(isEarlierIteration);if(!iteration)return false;work.parent=iteration.parent;work.size=this.elements.length;if(work.size>iteration.size)
return false;[work.since,work.size]=[iteration.since,iteration.size];return this.now()-iteration.since>(work.afterInput?LOOP_GRACE_MS.afterInput:LOOP_GRACE_MS.otherwise)}};
function ancestorsOf(work){const ancestors=[];for(let earlier=work.parent;earlier?.parent;earlier=earlier.parent)ancestors.push(earlier);return ancestors}function isPolling(request){
const shapeOf=({site})=>site.replace(/[\d.]+/g,"");const ancestors=ancestorsOf(request);const similar=request.site?ancestors.filter(earlier=>shapeOf(earlier)===
shapeOf(request)):[];const[maxSimilar,maxSame]=request.afterInput?[12,4]:[5,2];const same=similar.filter(({site})=>site===request.site);return ancestors.length>
MAX_DEPTH||similar.length>=maxSimilar||same.length>=maxSame}var CLICK_EVENTS=["click","mousedown","mouseup","pointerdown","pointerup"];var MAX_LISTENERS_ON_A_CONTROL=30;function hookListeners(channel){const counts=withOwnMethods(
new WeakMap);const clickTargets=withOwnMethods(new WeakSet);const clickEvents=withOwnMethods(new Set(CLICK_EVENTS));const handlers=CLICK_EVENTS.map(type=>`on${type}`);
const report=root=>{for(const node of[root,...root.querySelectorAll("*")]){if(clickTargets.has(node)||handlers.some(name=>Reflect.get(node,name))){const kind=(counts.
get(node)??0)>MAX_LISTENERS_ON_A_CONTROL?"root":"control";channel.send(node,"listeners-answer",kind)}if(node instanceof Element&&node.shadowRoot)report(node.shadowRoot)}};
channel.on("listeners",()=>report(document));return(target,type)=>{counts.set(target,(counts.get(target)??0)+1);if(clickEvents.has(type))clickTargets.add(target)}}var COOKIES_PER_REPORT=25;var TRANSACTIONS_PER_REPORT=200;var MAX_UNANSWERED_FETCHES=128;var MAX_QUEUED_FETCHES=4096;var RELEASE_INTERVAL_MS=50;function hookLoad(report){
let transactions=0;hook(IDBDatabase.prototype,"transaction",call=>{if(++transactions%TRANSACTIONS_PER_REPORT===0)report("load");return call()});paceCookies(report);
paceFetches()}function paceFetches(){const[NativePromise,NativeRequest]=[Promise,Request];const queue=[];let[unanswered,hasTimer]=[0,false];const answered=()=>{
if(--unanswered<MAX_UNANSWERED_FETCHES)queue.shift()?.()};const count=response=>{unanswered++;const rethrow=error=>{answered();throw error};return apply(then,response,
[value=>(answered(),value),rethrow])};const releaseOnTime=()=>{if(hasTimer||queue.length===0)return;hasTimer=true;nativeSetTimeout(()=>{hasTimer=false;queue.shift()?.();
releaseOnTime()},RELEASE_INTERVAL_MS)};hook(window,"fetch",(call,args)=>{if(unanswered<MAX_UNANSWERED_FETCHES||args[1]?.keepalive)return count(call());return new NativePromise(
resolve=>{if(queue.length>=MAX_QUEUED_FETCHES)throw new TypeError("Failed to fetch");const request=construct(NativeRequest,args);queue.push(()=>resolve(count(call(
request))));releaseOnTime()})})}function paceCookies(report){const cookie=Object.getOwnPropertyDescriptor(Document.prototype,"cookie")??{};let count=0;const paced=call=>{
const result=call();if(++count%COOKIES_PER_REPORT>0)return result;report("load");try{if(cookie.get)apply(cookie.get,document,[])}catch{}return result};hook(cookie,
"set",paced);Object.defineProperty(Document.prototype,"cookie",cookie);for(const name of["set","delete"])hook(Reflect.get(window,"CookieStore")?.prototype??{},name,
paced)}var FIRST_ANSWER_MS=400;var NEXT_ANSWER_MS=150;var MAX_EXCHANGE_MS=1500;function hookSockets(tracker){const end=(socket,work)=>{if(tracker.byTarget.get(socket)===
work)tracker.byTarget.delete(socket);tracker.finish(work)};window.WebSocket=new Proxy(WebSocket,{construct(native,args,subclass){const[socket,work]=[construct(native,
args,subclass),tracker.start(()=>"connect",null)];if(work===BACKGROUND)return socket;tracker.byTarget.set(socket,work);const finish=()=>end(socket,work);socket.
addEventListener("open",()=>nativeSetTimeout(finish));socket.addEventListener("close",finish);nativeSetTimeout(finish,MAX_EXCHANGE_MS);return socket}});WebSocket.
prototype.constructor=WebSocket;hook(WebSocket.prototype,"send",(call,_,socket)=>{const result=call();const earlier=tracker.byTarget.get(socket)??BACKGROUND;if(earlier.
site==="socket"&&tracker.pending.has(earlier))return result;const work=tracker.start(()=>"socket",null);if(work===BACKGROUND)return result;tracker.byTarget.set(
socket,work);const began=tracker.now();let answers=0;const finishIfQuiet=(seen,delay)=>nativeSetTimeout(()=>{if(answers!==seen&&tracker.now()-began<MAX_EXCHANGE_MS)
return;socket.removeEventListener("message",onAnswer);end(socket,work)},delay);const onAnswer=()=>finishIfQuiet(++answers,NEXT_ANSWER_MS);socket.addEventListener(
"message",onAnswer);finishIfQuiet(0,FIRST_ANSWER_MS);return result})}var CALLBACK_TIMEOUT_MS=100;var BEACON_TIMEOUT_MS=500;var MAX_REQUEST_KEY=500;var WEB_SCHEME=/^(?:https?|about|blob|data|file|filesystem|javascript):/;function entry(name){
const report=Reflect.get(globalThis,name);if(!Reflect.deleteProperty(globalThis,name)||typeof report!=="function")return;const[tracker,channel]=[new WorkTracker(
report),new Channel(name)];channel.on("ignore-work",()=>tracker.ignorePending());channel.on("work",()=>tracker.pending.size>0&&channel.send(window,"work-answer",
""));hookLoad(report);hookRendering(tracker);hookRequests(tracker);hookTimers(tracker);hookSockets(tracker);hookClipboard(tracker,channel);hookFiles(tracker,channel);
hookKeys(tracker,channel);hookDelegation(channel,hookListeners(channel));addEventListener("formdata",()=>report("form"),true);navigation.addEventListener("navig\
ate",event=>{if(event.downloadRequest!==null)report("download");if(WEB_SCHEME.test(event.destination.url))return;event.preventDefault();report("external")});let usesDatabases=false;
for(const name2 of["open","deleteDatabase"]){hook(IDBFactory.prototype,name2,call=>{if(!usesDatabases)report("database");usesDatabases=true;return call()})}hook(
HTMLElement.prototype,"attachInternals",call=>(report("internals"),call()))}function callSite(){const{stackTraceLimit}=Error;Reflect.set(Error,"stackTraceLimit",
16);const stack=String(new Error().stack);Reflect.set(Error,"stackTraceLimit",stackTraceLimit);return stack.split("\n").slice(1).filter(frame=>!/<anonymous>[:)]|at async /.
test(frame)).map(frame=>`${/[^ (]*:\d+:\d+/.exec(frame)}
`).join("")}function hookTimers(tracker){const timers=withOwnMethods(new Map);for(const name of["setTimeout","setInterval"]){hook(window,name,(call,[callback,delay,
...rest])=>{if(typeof callback!=="function")return call();const id=call(function(...args){const work=timers.get(id)??BACKGROUND;timers.delete(id);return tracker.
run(work,()=>{if(name==="setInterval")arm(()=>work.site);return apply(callback,this,args)})},delay,...rest);const arm=siteOf=>{const work=tracker.start(siteOf,Number(
delay)||0);if(work!==BACKGROUND)timers.set(id,work)};arm(callSite);return id})}for(const name of["clearTimeout","clearInterval"]){hook(window,name,(call,[id])=>{
tracker.finish(timers.get(id)??BACKGROUND);timers.delete(id);return call()})}}function hookRendering(tracker){const nativeRequestFrame=requestAnimationFrame.bind(
window);const startWithTimeout=siteOf=>{const work=tracker.start(siteOf,0);if(work!==BACKGROUND)nativeSetTimeout(()=>tracker.finish(work),CALLBACK_TIMEOUT_MS);return work};
for(const name of["requestAnimationFrame","requestIdleCallback"]){hook(window,name,(call,[callback,...rest])=>{if(typeof callback!=="function")return call();const work=startWithTimeout(
callSite);return call(time=>tracker.run(work,()=>callback(time)),...rest)})}let observing=BACKGROUND;for(const{prototype}of[IntersectionObserver,ResizeObserver]){
hook(prototype,"observe",call=>{if(!tracker.pending.has(observing)){const work=observing=startWithTimeout(()=>"observe\n");if(work!==BACKGROUND)nativeRequestFrame(
()=>nativeSetTimeout(()=>tracker.finish(work)))}return call()})}hook(Document.prototype,"startViewTransition",call=>{const[transition,work]=[call(),tracker.start(
()=>"",null)];const finish=()=>tracker.finish(work);apply(then,transition.finished,[finish,finish]);return transition});hook(MessagePort.prototype,"postMessage",
call=>{const result=call();const work=tracker.start(()=>"port\n",0);if(work!==BACKGROUND)nativeSetTimeout(()=>tracker.finish(work));if(work!==BACKGROUND||!tracker.
pending.has(tracker.portWork))tracker.portWork=work;return result})}function hookRequests(tracker){const keyOf=(url,body)=>`${url instanceof Request?url.url:url}\
 ${typeof body==="string"?body:""}`.slice(0,MAX_REQUEST_KEY);hook(window,"fetch",(call,[url,options])=>{const[response,work]=[call(),tracker.start(()=>keyOf(url,
options?.body),null)];if(options?.keepalive)nativeSetTimeout(()=>tracker.finish(work),BEACON_TIMEOUT_MS);return tracker.follow(response,work)});const untilEvent=types=>call=>{
const[target,work]=[call(),tracker.start(()=>"database",null)];tracker.byTarget.set(target,work);for(const type of types)target.addEventListener(type,()=>nativeSetTimeout(
()=>tracker.finish(work)));return target};hook(IDBFactory.prototype,"open",untilEvent(["success","error","blocked"]));hook(IDBDatabase.prototype,"transaction",untilEvent(
["complete","abort"]));for(const name of["arrayBuffer","blob","bytes","formData","json","text"]){hook(Response.prototype,name,call=>tracker.follow(call(),tracker.
start(()=>"",null)))}hook(ReadableStreamDefaultReader.prototype,"read",call=>{const work=tracker.start(()=>"read\n",0);if(work!==BACKGROUND)nativeSetTimeout(()=>tracker.
finish(work),CALLBACK_TIMEOUT_MS);return tracker.follow(call(),work)});const urls=withOwnMethods(new WeakMap);hook(XMLHttpRequest.prototype,"open",(call,[,url],request)=>{
tracker.finish(tracker.byTarget.get(request)??BACKGROUND);urls.set(request,url);return call()});hook(XMLHttpRequest.prototype,"send",(call,[body],request)=>{const work=tracker.
start(()=>keyOf(urls.get(request),body),null);tracker.byTarget.set(request,work);request.addEventListener("loadend",()=>tracker.run(work,()=>{}),{once:true});try{
return call()}catch(error){tracker.finish(work);throw error}})}return __toCommonJS(hooks_exports);})();
