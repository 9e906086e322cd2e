"use strict";var bundle=(()=>{var __defProp=Object.defineProperty;var __getOwnPropDesc=Object.getOwnPropertyDescriptor;var __getOwnPropNames=Object.getOwnPropertyNames;var __hasOwnProp=Object.prototype.hasOwnProperty;var __export=(target,all)=>{for(var name in all)__defProp(target,name,{get:all[name],enumerable:true})};var __copyProps=(to,from,except,desc)=>{if(from&&typeof from===
"object"||typeof from==="function"){for(let key of __getOwnPropNames(from))if(!__hasOwnProp.call(to,key)&&key!==except)__defProp(to,key,{get:()=>from[key],enumerable:!(desc=
__getOwnPropDesc(from,key))||desc.enumerable})}return to};var __toCommonJS=mod=>__copyProps(__defProp({},"__esModule",{value:true}),mod);var databases_exports={};__export(databases_exports,{entry:()=>entry});var MAX_DEPTH=36;var BASE64_CHUNK=8192;var CONSTANTS=new Map([void 0,null,NaN,Infinity,-Infinity].map(value=>[String(value),value]));var VIEWS={i8:"Int8Array",ui8:"\
Uint8Array",ui8c:"Uint8ClampedArray",i16:"Int16Array",ui16:"Uint16Array",i32:"Int32Array",ui32:"Uint32Array",f16:"Float16Array",f32:"Float32Array",f64:"Float64A\
rray",bi64:"BigInt64Array",bui64:"BigUint64Array",view:"DataView"};var CannotEncode=class extends Error{};var Encoder=class{isPlain=true;size=0;pending=[];ids=new Map;field(name,value){
this.isPlain=true;this.ids.clear();const encoded=this.encode(value);return this.isPlain?{[name]:value}:{[`${name}Encoded`]:encoded}}encode(value,depth=0){if(depth>
MAX_DEPTH)throw new CannotEncode;this.size+=8+(typeof value==="string"?value.length:value?.byteLength??0);if(value===null)return{v:"null"};const isNumber=Number.
isFinite(value)&&!Object.is(value,-0);if(isNumber||typeof value==="boolean"||typeof value==="string"&&isText(value))return value;const inner=item=>this.encode(item,
depth+1);if(!this.ids.has(value)){if(Array.isArray(value))return{id:this.number(value),a:Array.from(value,inner)};if(value&&Object.getPrototypeOf(value)===Object.
prototype){return{id:this.number(value),o:Object.keys(value).map(k=>({k:inner(k),v:inner(value[k])}))}}}this.isPlain=false;return this.encodeSpecial(value,inner)}encodeSpecial(value,inner){
if(this.ids.has(value))return{ref:this.ids.get(value)};if(typeof value==="string")return{utf16:value.split("").map(unit=>unit.charCodeAt(0))};if(typeof value===
"bigint")return{bi:String(value)};if(typeof value!=="object")return{v:Object.is(value,-0)?"-0":String(value)};if(value instanceof Date)return{d:value.toJSON()??
""};if(value instanceof RegExp)return{r:{p:inner(value.source),f:value.flags}};if(value instanceof Error)return{e:{n:value.name,m:inner(value.message),s:inner(value.
stack??"")}};if(value instanceof Set)return{id:this.number(value),s:Array.from(value,inner)};if(value instanceof Map){return{id:this.number(value),m:Array.from(
value,([k,v])=>({k:inner(k),v:inner(v)}))}}if(value instanceof ArrayBuffer)return{ab:{b:toBase64(new Uint8Array(value))}};if(ArrayBuffer.isView(value)){const k=Object.
keys(VIEWS).find(kind=>VIEWS[kind]===value.constructor.name);return{ta:{b:toBase64(new Uint8Array(value.buffer,value.byteOffset,value.byteLength)),k}}}if(value instanceof
Blob){const file=value instanceof File&&{name:inner(value.name),lastModified:value.lastModified};const blob={b:"",type:value.type,...file};this.size+=value.size;
this.pending.push(async()=>blob.b=toBase64(new Uint8Array(await value.arrayBuffer())));return{blob}}if(value.constructor.name==="CryptoKey"&&value.extractable){
const{name,hash,namedCurve,length}=value.algorithm;const cryptoKey={jwk:{},algorithm:{name,hash,namedCurve,length},usages:value.usages};this.pending.push(async()=>cryptoKey.
jwk=await crypto.subtle.exportKey("jwk",value));return{cryptoKey}}throw new CannotEncode}number(value){return this.ids.set(value,this.ids.size+1).size}};async function decode(json,seen=new Map){
if(json===null||typeof json!=="object")return json;const inner=item=>decode(item,seen);if("a"in json||"s"in json){const list="a"in json?[]:new Set;seen.set(json.
id,list);for(const item of json.a??json.s){if(list instanceof Set)list.add(await inner(item));else list.push(await inner(item))}return list}if("o"in json||"m"in
json){const table="o"in json?{}:new Map;seen.set(json.id,table);for(const{k,v}of json.o??json.m){const[key,value]=[await inner(k),await inner(v)];if(table instanceof
Map)table.set(key,value);else Object.defineProperty(table,key,{value,enumerable:true})}return table}if("ref"in json)return seen.get(json.ref);if("v"in json)return json.
v==="-0"?-0:CONSTANTS.get(json.v);if("utf16"in json)return json.utf16.map(unit=>String.fromCharCode(unit)).join("");if("bi"in json)return BigInt(json.bi);if("d"in
json)return new Date(json.d);if("r"in json)return new RegExp(await inner(json.r.p),json.r.f);if("e"in json){return Object.assign(new Error(await inner(json.e.m)),
{name:json.e.n,stack:await inner(json.e.s)})}if("ab"in json)return fromBase64(json.ab.b);if("ta"in json)return new(Reflect.get(globalThis,VIEWS[json.ta.k]))(fromBase64(
json.ta.b));if("blob"in json){const{b,name,...options}=json.blob;const parts=[fromBase64(b)];return name===void 0?new Blob(parts,options):new File(parts,await inner(
name),options)}const{jwk,algorithm,usages}=json.cryptoKey;return crypto.subtle.importKey("jwk",jwk,algorithm,true,usages)}function isText(string){return!/\p{Surrogate}/u.
test(string)}function toBase64(bytes){let binary="";for(let at=0;at<bytes.length;at+=BASE64_CHUNK){binary+=String.fromCharCode(...bytes.subarray(at,at+BASE64_CHUNK))}
return btoa(binary)}function fromBase64(text){return Uint8Array.from(atob(text),character=>character.charCodeAt(0)).buffer}var MAX_DATABASES=100;var MAX_RECORDS=1e4;async function read(known,maxStoreSize,smallSize,room){const readings=[];for(const{name="",version}of(await indexedDB.
databases()).slice(0,MAX_DATABASES)){const same=known.find(database2=>database2.name===name&&database2.version===version);const copy=new Copy(maxStoreSize,smallSize,
room);const database=same?.isWhole?void 0:await copy.database(name,same?.stores??[]);readings.push({name,database,oversized:copy.oversized,omitsRecords:copy.omitsRecords});
({room}=copy)}return JSON.stringify(readings)}var Copy=class{oversized=[];omitsRecords=false;constructor(maxStoreSize,smallSize,room){this.smallSize=smallSize;this.
maxStoreSize=maxStoreSize;this.room=room}async database(name,knownStores){const opening=indexedDB.open(name);opening.onupgradeneeded=()=>opening.transaction?.abort();
const database=await outcomeOf(opening);const names=[...database.objectStoreNames];const transaction=names.length>0?database.transaction(names):void 0;database.
close();const copying=names.map(store=>transaction&&this.store(transaction.objectStore(store),knownStores));const stores=await Promise.all(copying);return{name,
version:database.version,stores}}async store(store,knownStores){const indexes=Array.from(store.indexNames,name2=>{const{unique,multiEntry,keyPath:keyPath2}=store.
index(name2);return{name:name2,unique,multiEntry,...describeKeyPath(keyPath2)}});const{name,autoIncrement,keyPath}=store;const records=knownStores.includes(name)?
[]:await this.records(store);if(!records)this.oversized.push(name);return{name,autoIncrement,...describeKeyPath(keyPath),indexes,records:records??[]}}async records(store){
if(await outcomeOf(store.count())>MAX_RECORDS)return void 0;const[records,request,encoder]=[[],store.openCursor(),new Encoder];for(let cursor;cursor=await outcomeOf(
request);cursor.continue()){try{const key=store.keyPath===null&&encoder.field("key",cursor.key);records.push({...key,...encoder.field("value",cursor.value)})}catch(error){
if(!(error instanceof CannotEncode))throw error;this.omitsRecords=true}if(encoder.size>Math.min(this.maxStoreSize,Math.max(this.room,this.smallSize)))return void 0}
this.room-=encoder.size;await Promise.all(encoder.pending.map(fill=>fill()));return records}};async function write(json){const{name,version,stores}=JSON.parse(json);
const field=(record,part)=>`${part}Encoded`in record?decode(record[`${part}Encoded`]):record[part];const entriesOf=({records})=>Promise.all(records.map(async record=>[
await field(record,"value"),await field(record,"key")]));try{const entries=await Promise.all(stores.map(entriesOf));const opening=indexedDB.open(name,version);opening.
onupgradeneeded=()=>{try{stores.forEach((store,at)=>fillStore(opening.result,store,entries[at]))}catch{opening.transaction?.abort()}};(await outcomeOf(opening)).
close();return true}catch{return false}}function fillStore(database,{name,autoIncrement,keyPath,keyPathArray,indexes},entries){const store=database.createObjectStore(
name,{autoIncrement,keyPath:keyPathArray??keyPath});for(const index of indexes)store.createIndex(index.name,index.keyPathArray??index.keyPath??"",index);for(const[
value,key]of entries)store.put(value,key).onerror=event=>event.preventDefault()}function describeKeyPath(keyPath){return Array.isArray(keyPath)?{keyPathArray:keyPath}:
{keyPath:keyPath??void 0}}function outcomeOf(request){return new Promise((resolve,reject)=>{request.onsuccess=()=>resolve(request.result);request.onerror=()=>reject(
request.error)})}var entry={read,write};return __toCommonJS(databases_exports);})();
