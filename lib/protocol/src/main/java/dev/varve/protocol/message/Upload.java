package dev.varve.protocol.message;

/** A file that lies in the model service's {@code upload_chunks} view. */
public record Upload(long id, String name, long bytes) {}
