/**
 * The commands and the API that change the model, load files and correct them.
 */
package dev.varve.e2e.command;
