/**
 * Starts Varve and its servers for a test, and drives them as a user does.
 *
 * <p>Most tests need only {@link SharedVarve}, which hands them a {@link VarveClient} for the one server that they all
 * share. A test that stops or kills Varve starts a {@link VarveProcess} of its own, which costs about 20 s.
 */
package dev.varve.e2e.harness;
