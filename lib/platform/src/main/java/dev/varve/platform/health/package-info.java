/**
 * A service's liveness and readiness checks.
 *
 * <p>Start with {@link ServiceHealth}, which registers the checks that every service has. A service adds its own as a
 * {@link ProblemCheck}. Health checks need no token, so they never show users' values.
 */
package dev.varve.platform.health;
