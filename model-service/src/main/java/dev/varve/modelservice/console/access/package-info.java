/**
 * Signing in to the console, and out of it. Start at {@link ConsoleGate}, which every request outside the API passes.
 */
package dev.varve.modelservice.console.access;
