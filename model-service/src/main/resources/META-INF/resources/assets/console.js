// What follows a request: a refusal in its form, a part of the page swapped, or another page with a notice.
import './controls.js';
import './editors.js';
import { on } from './events.js';
import { uploadFiles, uploadedIds } from './uploads.js';

const NOTICE_MILLIS = 5000;
const UNREACHABLE = "Varve can't be reached. Check that it is running.";
const notices = document.getElementById('notices');
let typed = false;
let leaving = false;

/** Good news goes by itself; the rest stays until it is dismissed. */
function announce(text, tone) {
  if ([...notices.children].some(notice => notice.textContent === text)) return;
  const notice = Object.assign(document.createElement('button'), { className: tone, textContent: text, title: 'Dismiss' });
  notice.addEventListener('click', () => notice.remove());
  notices.append(notice);
  if (tone === 'note') setTimeout(() => notice.remove(), NOTICE_MILLIS);
}

const refusalOf = source => source.closest('form')?.querySelector('.refusal[role=alert]');

function refuse(source, text) {
  const place = refusalOf(source);
  if (place) place.textContent = text;
  else announce(text, 'refusal');
}

/** The rest of the visit goes on in the next page: its notices, and the place of the keyboard. */
function go({ location: address, notice, warnings }) {
  sessionStorage.setItem('arrival', JSON.stringify({ notice, warnings, focus: document.activeElement.id }));
  leaving = true;
  location.assign(address);
}

function arrive() {
  const arrival = JSON.parse(sessionStorage.getItem('arrival'));
  sessionStorage.removeItem('arrival');
  if (arrival) {
    announce(arrival.notice, 'note');
    arrival.warnings.forEach(warning => announce(warning, 'warning'));
    (document.getElementById(arrival.focus) ?? document.getElementById('panel-title'))?.focus();
  }
}

const unsaved = () => !leaving && (typed || document.querySelector('[data-unsaved]') !== null);
on('input', '[data-guard]', () => (typed = true));
on('click', '[data-discard]', () => (leaving = true));
addEventListener('beforeunload', event => unsaved() && event.preventDefault());

on('htmx:confirm', '[hx-boost] a', (link, event) => {
  if (unsaved() && !confirm('Discard the draft?')) event.preventDefault();
});

on('htmx:confirm', 'form', async (form, event) => {
  if (event.detail.elt !== form) return;
  event.preventDefault();
  // A second click must not save or load twice.
  if (form.ariaBusy || !(form.noValidate || form.reportValidity())) return;
  form.ariaBusy = 'true';
  refusalOf(form)?.replaceChildren();
  try {
    await uploadFiles(form);
    await event.detail.issueRequest(true);
  } catch (failure) {
    refuse(form, failure?.message ?? UNREACHABLE);
  } finally {
    if (!leaving) form.ariaBusy = null;
  }
});

on('htmx:configRequest', 'form', (form, { detail }) => {
  if (detail.elt !== form) return;
  // htmx forgets the button once the focus has left it, as it may during an upload.
  const button = detail.triggeringEvent.submitter;
  if (button?.name) detail.formData.set(button.name, button.value);
  uploadedIds(form).forEach(([field, id]) => detail.formData.set(field, id));
});

document.addEventListener('htmx:beforeSwap', ({ detail }) => {
  const { xhr, target } = detail;
  const source = detail.requestConfig.elt;
  const json = xhr.getResponseHeader('Content-Type')?.includes('json') ? JSON.parse(xhr.responseText) : null;
  if (xhr.status === 401) {
    refuse(source, 'You are signed out. Sign in again in another tab to keep what you have typed, or reload this page.');
  } else if (xhr.status >= 400) {
    refuse(source, json?.detail ?? `The request failed with status ${xhr.status}.`);
  } else if (json) {
    detail.shouldSwap = false;
    go(json);
  } else if (target.matches('[data-live]')) {
    // A refresh must not take away what is being selected, clicked or waited for.
    const selection = getSelection();
    const selecting = !selection.isCollapsed && target.contains(selection.anchorNode);
    detail.shouldSwap = !selecting && !target.querySelector(':active, .htmx-request');
  } else if (target.id === 'panel') {
    source.closest('dialog')?.close();
  }
});

document.addEventListener('htmx:afterSettle', ({ target }) => {
  if (target.id === 'question') target.querySelector('dialog').showModal();
  if (target.id === 'panel' && !target.contains(document.activeElement)) document.getElementById('panel-title').focus();
});

document.addEventListener('htmx:sendError', () => announce(UNREACHABLE, 'note'));

if (notices) arrive();
