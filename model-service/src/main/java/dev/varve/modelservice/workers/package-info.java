/**
 * How the model service learns what the other services are doing. {@link StreamStatusStore} and {@link
 * OpenProblemStore} read their views, and {@link ImportWorkerClient} asks an import worker a question.
 */
package dev.varve.modelservice.workers;
