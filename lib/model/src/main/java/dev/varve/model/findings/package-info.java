/**
 * What a load finds out about an entity. The fold produces these values, and messages and jobs carry them, so they lie
 * below both.
 */
package dev.varve.model.findings;
