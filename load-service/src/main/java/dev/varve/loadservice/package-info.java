/**
 * The load service, which keeps the entity tables equal to the fold of staging. This package takes its messages from
 * Kafka, and hands them to {@code load} and {@code migration}. Those use {@code transaction}, which uses {@code table}.
 */
package dev.varve.loadservice;
