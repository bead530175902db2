/**
 * Imports that read entities. The {@link dev.varve.importworker.reading.ReadingSupervisor} notices that an input has changed,
 * and a {@link dev.varve.importworker.reading.CatchUp} stages what follows from that.
 */
package dev.varve.importworker.reading;
