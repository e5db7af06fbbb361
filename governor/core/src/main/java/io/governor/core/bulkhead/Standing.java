package io.governor.core.bulkhead;

/** What a request is to the waiting room. */
public enum Standing {
  /** It is no part of a visit, as far as is known. */
  NONE,
  /** It is the first page of a visit. */
  NEWCOMER,
  /** Its visitor is being served, so it goes ahead of newcomers and keeps the deep queue. */
  INSIDE
}
