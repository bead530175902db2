/**
 * Who may call what: tokens, OIDC roles and the limits on requests. The tests run on {@link
 * dev.varve.e2e.harness.VarveWithOidc}.
 */
package dev.varve.e2e.access;
