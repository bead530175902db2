package dev.varve.protocol.message;

/** An uploaded file. Workers read its bytes from the view {@code model.upload_chunks}. */
public record Upload(long id, String name, long bytes) {}
