/** The console's pages that show an entity's data. Start at {@link HistoryPages}. */
package dev.varve.modelservice.console.history;
