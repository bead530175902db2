/**
 * The Kubernetes manifests and docker-compose.yml. {@link ManifestsTest} reads them, and {@link SeparateServicesTest}
 * runs the services as processes with their settings.
 */
package dev.varve.e2e.deploy;
