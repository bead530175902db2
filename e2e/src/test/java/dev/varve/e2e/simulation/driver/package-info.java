/**
 * Plays a script's steps on the product and reads its tables back. {@link Driver} is the contract, and {@link
 * ServerDriver} fulfils it with a running Varve.
 */
package dev.varve.e2e.simulation.driver;
