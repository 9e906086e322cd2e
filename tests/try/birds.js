const query = new URLSearchParams(location.search).get('q');
if (query !== null) {
  const found = [...document.querySelectorAll('li')].filter((bird) => bird.textContent.toLowerCase().includes(query.toLowerCase()));
  for (const bird of found) bird.hidden = false;
  document.querySelector('input').value = query;
  document.querySelector('[role=status]').textContent = `Birds found: ${found.length}`;
}
