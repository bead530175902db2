/**
 * The web console, mostly in a real Chromium. A test acts through a {@link Visitor}.
 */
package dev.varve.e2e.console;
