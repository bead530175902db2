/** The topics of captured tables, and the keys that are alive in each. Start at {@link CaptureTopicWriter}. */
package dev.varve.importworker.capture.topic;
