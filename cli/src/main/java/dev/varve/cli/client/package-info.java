/**
 * What the commands use to talk to Varve. Start at {@link CommandContext}, which each command is given. {@link
 * ApiClient} makes the calls, to the address that {@link ServerAddress} finds.
 */
package dev.varve.cli.client;
