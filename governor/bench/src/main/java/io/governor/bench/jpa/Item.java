package io.governor.bench.jpa;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** A row of the table {@code items}. */
@Entity
@Table(name = "items")
public class Item {
  @Id int id;
  int shelf;
  String name = "";
}
