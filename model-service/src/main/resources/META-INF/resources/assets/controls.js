// Menus, dialogs and the filter of a list.
import { on } from './events.js';

const FILL = 'data-fill-';

function closeMenus(except) {
  for (const menu of document.querySelectorAll('.menu[open]')) {
    if (menu === except) continue;
    if (menu.contains(document.activeElement)) menu.querySelector('summary').focus();
    menu.open = false;
  }
}

document.addEventListener('click', ({ target }) => closeMenus(target.closest('summary')?.parentElement));

on('focusout', '.menu', (menu, { relatedTarget }) => {
  if (relatedTarget && !menu.contains(relatedTarget)) menu.open = false;
});

document.addEventListener('toggle', ({ target }) => {
  if (target.matches('.menu[open]')) target.lastElementChild.scrollIntoView({ block: 'nearest' });
}, true);

on('keydown', '.menu', (menu, event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === 'Escape') {
    closeMenus();
  } else if (step) {
    event.preventDefault();
    menu.open = true;
    const items = [...menu.querySelectorAll('div > a, div > button:enabled')];
    const at = items.indexOf(document.activeElement);
    items.at(at < 0 ? Math.min(step, 0) : (at + step) % items.length).focus();
  }
});

// One dialog serves many rows: the opener's data-fill-NAME attributes are the values of its fields.
on('click', '[data-open]', opener => {
  const dialog = document.getElementById(opener.dataset.open);
  const form = dialog.querySelector('form');
  for (const { name, value } of opener.attributes) {
    if (name.startsWith(FILL)) form.elements[name.slice(FILL.length)].value = value;
  }
  form.querySelectorAll('.refusal[role=alert], .outcome').forEach(place => place.replaceChildren());
  dialog.showModal();
  form.elements.expression?.dispatchEvent(new Event('opened'));
});

on('click', '[data-close]', button => button.closest('dialog').close());

on('input', '[data-filter]', input => {
  const wanted = input.value.trim().toLowerCase();
  for (const item of document.getElementById(input.dataset.filter).children) {
    item.hidden = !item.textContent.toLowerCase().includes(wanted);
  }
});

on('keydown', '[data-filter]', (input, { key }) => {
  if (key === 'Enter') document.getElementById(input.dataset.filter).querySelector('li:not([hidden]) a')?.click();
});

document.querySelector('#entities [aria-current]')?.scrollIntoView({ block: 'nearest' });
