"""Scripts for the tools that run an agent's code in the page."""

# The result of the first page has shown the columns' order and the links to the other pages.
LIST_POETRY = """async()=>{let r=[];for(let p=1;p<6;p++){\
let d=new DOMParser().parseFromString(await(await fetch('?p='+p)).text(),'text/html');\
for(let {cells:c} of d.querySelectorAll('tr'))if(c[2]?.textContent=='Poetry')r.push(c[1].textContent)}return r}"""

# The grid draws only the rows in view, so this scrolls whichever of its elements can scroll.
SUM_STOCK = """async()=>{let s=[...document.querySelectorAll('div')].find(e=>e.scrollHeight>9e3&&\
/auto|scroll/.test(getComputedStyle(e).overflowY)),m={};for(let y=0;y<s.scrollHeight;y+=s.clientHeight){s.scrollTop=y;\
await new Promise(r=>setTimeout(r,50));for(let c of document.querySelectorAll('[role=gridcell][aria-colindex="2"]'))\
m[c.closest('[role=row]').ariaRowIndex]=+c.innerText}return Object.values(m).reduce((a,b)=>a+b)}"""
