/**
 * Tests of the packaged product on real servers, with one package for each subject. To write one, start with {@link
 * dev.varve.e2e.harness}.
 */
package dev.varve.e2e;
