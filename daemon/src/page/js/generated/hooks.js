"use strict";var bundle=(()=>{var __defProp=Object.defineProperty;var __getOwnPropDesc=Object.getOwnPropertyDescriptor;var __getOwnPropNames=Object.getOwnPropertyNames;var __hasOwnProp=Object.prototype.hasOwnProperty;var __export=(target,all)=>{for(var name in all)__defProp(target,name,{get:all[name],enumerable:true})};var __copyProps=(to,from,except,desc)=>{if(from&&typeof from===
"object"||typeof from==="function"){for(let key of __getOwnPropNames(from))if(!__hasOwnProp.call(to,key)&&key!==except)__defProp(to,key,{get:()=>from[key],enumerable:!(desc=
__getOwnPropDesc(from,key))||desc.enumerable})}return to};var __toCommonJS=mod=>__copyProps(__defProp({},"__esModule",{value:true}),mod);var hooks_exports={};__export(hooks_exports,{entry:()=>entry});var MAX_TIMER_MS=500;var FAST_TIMER_MS=50;var LOOP_GRACE_MS={afterInput:500,otherwise:100};var MAX_DEPTH=64;var MICROTASK_HOPS=32;var INPUT_EVENT=/^(?:pointer|mouse|key|focus|composition)|^(?:click|beforeinput|input|change|submit|blur)$/;
var RECURRING_EVENT=/^(?:animationiteration|timeupdate|mousemove|pointermove)$/;var BACKGROUND={generation:-1,parent:null,site:"",delay:0,afterInput:false,since:0,
size:0};function withOwnMethods(collection){return Object.defineProperties(collection,Object.getOwnPropertyDescriptors(Object.getPrototypeOf(collection)))}var WorkTracker=class{generation=0;pending=withOwnMethods(
new Set);running=null;byTarget=withOwnMethods(new WeakMap);portWork=BACKGROUND;queueMicrotask=queueMicrotask.bind(window);now=performance.now.bind(performance);elements=document.
getElementsByTagName("*");constructor(report){this.report=report}ignorePending(){this.generation++;this.pending.clear();this.report("idle")}start(siteOf,delay){
try{const parent=this.cause();if(parent.generation!==this.generation||(delay??0)>MAX_TIMER_MS)return BACKGROUND;const work={...parent,parent,site:siteOf(),delay,
since:this.now(),size:0};if(delay===null?isPolling(work):this.isEndless(work,delay))return BACKGROUND;if(this.pending.add(work).size===1)this.report("busy");return work}catch{
return BACKGROUND}}finish(work){if(this.pending.delete(work)&&this.pending.size===0)this.report("idle")}run(work,callback){this.running=work;try{return callback()}finally{
let hops=MICROTASK_HOPS;const hop=()=>{if(hops-- >0)return this.queueMicrotask(hop);if(this.running===work)this.running=null;this.finish(work)};hop()}}cause(){const event=window.
event?.isTrusted?window.event:null;const target=event?.target;const root={...BACKGROUND,generation:this.generation,afterInput:event?INPUT_EVENT.test(event.type):
false};if(this.running)return this.running;if(target instanceof MessagePort)return this.portWork;if(target instanceof WebSocket||target instanceof EventSource||
target instanceof Worker)return BACKGROUND;if(event&&RECURRING_EVENT.test(event.type))return BACKGROUND;return target&&this.byTarget.get(target)||root}isEndless(work,delay){
const ancestors=ancestorsOf(work);if(ancestors.length>MAX_DEPTH)return true;const isEarlierIteration=earlier=>earlier.delay!==null&&earlier.site.startsWith(work.
site);if(delay>FAST_TIMER_MS){const first=ancestors.findLast(earlier=>isEarlierIteration(earlier)&&Number(earlier.delay)>FAST_TIMER_MS);return first!==void 0&&!(work.
afterInput&&this.now()+delay-first.since<=LOOP_GRACE_MS.afterInput)}const slow=ancestors.findIndex(earlier=>earlier.delay===null||earlier.delay>FAST_TIMER_MS);const iteration=ancestors.
slice(0,slow<0?void 0:slow).find(isEarlierIteration);if(!iteration)return false;work.parent=iteration.parent;work.size=this.elements.length;if(work.size>iteration.
size)return false;[work.since,work.size]=[iteration.since,iteration.size];return this.now()-iteration.since>(work.afterInput?LOOP_GRACE_MS.afterInput:LOOP_GRACE_MS.
otherwise)}};function ancestorsOf(work){const ancestors=[];for(let earlier=work.parent;earlier?.parent;earlier=earlier.parent)ancestors.push(earlier);return ancestors}
function isPolling(request){const shapeOf=({site})=>site.replace(/[\d.]+/g,"");const ancestors=ancestorsOf(request);const similar=request.site?ancestors.filter(
earlier=>shapeOf(earlier)===shapeOf(request)):[];const[maxSimilar,maxSame]=request.afterInput?[12,4]:[5,2];const same=similar.filter(({site})=>site===request.site);
return ancestors.length>MAX_DEPTH||similar.length>=maxSimilar||same.length>=maxSame}var CALLBACK_TIMEOUT_MS=100;var BEACON_TIMEOUT_MS=500;var MAX_REQUEST_KEY=500;var WEB_SCHEME=/^(?:https?|about|blob|data|file|filesystem|javascript):/;var{apply}=Reflect;
var{then}=Promise.prototype;function entry(channel){const report=Reflect.get(globalThis,channel);if(!Reflect.deleteProperty(globalThis,channel)||typeof report!==
"function")return;const tracker=new WorkTracker(report);const nativeSetTimeout=setTimeout.bind(window);addEventListener(channel,()=>tracker.ignorePending());hookRendering(
tracker,nativeSetTimeout);hookRequests(tracker,nativeSetTimeout);hookTimers(tracker);addEventListener("formdata",()=>report("form"),true);navigation.addEventListener(
"navigate",event=>{if(event.downloadRequest!==null)report("download");if(WEB_SCHEME.test(event.destination.url))return;event.preventDefault();report("external")});
hook(HTMLElement.prototype,"attachInternals",call=>(report("internals"),call()))}function hook(owner,name,replacement){if(typeof owner[name]!=="function")return;
owner[name]=new Proxy(owner[name],{apply:(native,self,args)=>replacement((...given)=>apply(native,self,given.length>0?given:args),args,self)})}function callSite(){
const{stackTraceLimit}=Error;Reflect.set(Error,"stackTraceLimit",16);const stack=String(new Error().stack);Reflect.set(Error,"stackTraceLimit",stackTraceLimit);
return stack.split("\n").slice(1).filter(frame=>!/<anonymous>[:)]|at async /.test(frame)).map(frame=>`${/[^ (]*:\d+:\d+/.exec(frame)}
`).join("")}function hookTimers(tracker){const timers=withOwnMethods(new Map);for(const name of["setTimeout","setInterval"]){hook(window,name,(call,[callback,delay,
...rest])=>{if(typeof callback!=="function")return call();const id=call(function(...args){const work=timers.get(id)??BACKGROUND;timers.delete(id);return tracker.
run(work,()=>{if(name==="setInterval")arm(()=>work.site);return apply(callback,this,args)})},delay,...rest);const arm=siteOf=>{const work=tracker.start(siteOf,Number(
delay)||0);if(work!==BACKGROUND)timers.set(id,work)};arm(callSite);return id})}for(const name of["clearTimeout","clearInterval"]){hook(window,name,(call,[id])=>{
tracker.finish(timers.get(id)??BACKGROUND);timers.delete(id);return call()})}}function hookRendering(tracker,nativeSetTimeout){const nativeRequestFrame=requestAnimationFrame.
bind(window);const startWithTimeout=siteOf=>{const work=tracker.start(siteOf,0);if(work!==BACKGROUND)nativeSetTimeout(()=>tracker.finish(work),CALLBACK_TIMEOUT_MS);
return work};for(const name of["requestAnimationFrame","requestIdleCallback"]){hook(window,name,(call,[callback,...rest])=>{if(typeof callback!=="function")return call();
const work=startWithTimeout(callSite);return call(time=>tracker.run(work,()=>callback(time)),...rest)})}let observing=BACKGROUND;for(const{prototype}of[IntersectionObserver,
ResizeObserver]){hook(prototype,"observe",call=>{if(!tracker.pending.has(observing)){const work=observing=startWithTimeout(()=>"observe\n");if(work!==BACKGROUND)
nativeRequestFrame(()=>nativeSetTimeout(()=>tracker.finish(work)))}return call()})}hook(Document.prototype,"startViewTransition",call=>{const[transition,work]=[
call(),tracker.start(()=>"",null)];const finish=()=>tracker.finish(work);apply(then,transition.finished,[finish,finish]);return transition});hook(MessagePort.prototype,
"postMessage",call=>{const result=call();const work=tracker.start(()=>"port\n",0);if(work!==BACKGROUND)nativeSetTimeout(()=>tracker.finish(work));if(work!==BACKGROUND||
!tracker.pending.has(tracker.portWork))tracker.portWork=work;return result})}function hookRequests(tracker,nativeSetTimeout){const keyOf=(url,body)=>`${url instanceof
Request?url.url:url} ${typeof body==="string"?body:""}`.slice(0,MAX_REQUEST_KEY);const follow=(promise,work)=>apply(then,promise,[value=>tracker.run(work,()=>value),
error=>tracker.run(work,()=>{throw error})]);hook(window,"fetch",(call,[url,options])=>{const[response,work]=[call(),tracker.start(()=>keyOf(url,options?.body),
null)];if(options?.keepalive)nativeSetTimeout(()=>tracker.finish(work),BEACON_TIMEOUT_MS);return follow(response,work)});const untilEvent=types=>call=>{const[target,
work]=[call(),tracker.start(()=>"database",null)];tracker.byTarget.set(target,work);for(const type of types)target.addEventListener(type,()=>nativeSetTimeout(()=>tracker.
finish(work)));return target};hook(IDBFactory.prototype,"open",untilEvent(["success","error","blocked"]));hook(IDBDatabase.prototype,"transaction",untilEvent(["\
complete","abort"]));for(const name of["arrayBuffer","blob","bytes","formData","json","text"]){hook(Response.prototype,name,call=>follow(call(),tracker.start(()=>"",
null)))}hook(ReadableStreamDefaultReader.prototype,"read",call=>{const work=tracker.start(()=>"read\n",0);if(work!==BACKGROUND)nativeSetTimeout(()=>tracker.finish(
work),CALLBACK_TIMEOUT_MS);return follow(call(),work)});const urls=withOwnMethods(new WeakMap);hook(XMLHttpRequest.prototype,"open",(call,[,url],request)=>{tracker.
finish(tracker.byTarget.get(request)??BACKGROUND);urls.set(request,url);return call()});hook(XMLHttpRequest.prototype,"send",(call,[body],request)=>{const work=tracker.
start(()=>keyOf(urls.get(request),body),null);tracker.byTarget.set(request,work);request.addEventListener("loadend",()=>tracker.run(work,()=>{}),{once:true});try{
return call()}catch(error){tracker.finish(work);throw error}})}return __toCommonJS(hooks_exports);})();
