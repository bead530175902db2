/**
 * One class for each command that calls the API.
 *
 * <p>To add a command, write a subclass of {@link ApiCommand} here ({@link PauseCommand} is the smallest example), and
 * add one line to {@link Commands}. Help, {@code --json} and shell completion follow from that. A command that prints a
 * long list extends {@link ListingCommand}.
 */
package dev.varve.cli.command;
