/** {@link Json}, the JSON conventions of stored models and of messages between the services. */
package dev.varve.model.json;
