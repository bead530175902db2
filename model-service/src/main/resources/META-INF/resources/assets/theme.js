// Runs before the first paint, so that a chosen theme doesn't flash the other.
document.documentElement.dataset.theme = localStorage.getItem('theme') ?? '';

document.addEventListener('click', ({ target }) => {
  if (target.closest('#theme')) {
    const root = document.documentElement.dataset;
    const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
    const next = (root.theme || system) === 'dark' ? 'light' : 'dark';
    root.theme = next === system ? '' : next;
    localStorage.setItem('theme', root.theme);
  }
});
