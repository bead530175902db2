/** The console's import editor. {@link ImportResource} has its routes, and {@link ImportEditor} its state. */
package dev.varve.modelservice.console.imports;
