/**
 * All of Varve in one process, with its own Kafka and PostgreSQL. This is wiring only: the services are the same as on
 * Kubernetes.
 *
 * <p>{@link Main} has the commands. {@link StandaloneServer} starts and stops the parts, and {@link DataFolder} holds
 * their files.
 */
package dev.varve.standalone;
