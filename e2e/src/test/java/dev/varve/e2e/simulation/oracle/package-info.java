/**
 * Works out which tables a script must lead to, and compares them with the actual ones. It shares no code with the
 * product. {@link HistoryOracle} gives the expected versions, and {@link TableChecker} names the differences.
 */
package dev.varve.e2e.simulation.oracle;
