/**
 * Keeps memory bounded however long a key's history is. Readers charge what they read to a {@link
 * dev.varve.fold.memory.MemoryBudget}, and walk what doesn't fit through a {@link dev.varve.fold.memory.WindowedList}.
 */
package dev.varve.fold.memory;
