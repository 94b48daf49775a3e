// The shop's counters, and each shopper's packed history and later events, as [time, place, key, kind, row].
// $ids; $most: how many edges to look at. The events are null if that is too few, or the packed history is out of date.
MATCH (shop:Shop {id: 'catwalk'})
RETURN shop.revision, shop.model, shop.edits, COLLECT {
  UNWIND $ids AS id
  MATCH (named:User {id: id})
  OPTIONAL MATCH (named)-[:MERGED_INTO]->(kept)
  WITH id, coalesce(kept, named) AS user
  WITH id, user, user.changed AS changed, user._packed AS packed,
    COUNT { (user)-[:CLICKED|CARTED|ORDERED|RETURNED|RATED]->() } AS edges
  WITH id, user, changed, packed, edges - coalesce(packed[0], 0) AS later
  WITH id, user, changed, packed, later, CASE
    WHEN later = 0 THEN CASE WHEN packed IS NULL OR packed[2] = coalesce(changed, 0) THEN [] END
    WHEN 0 < later <= $most THEN COLLECT {
      MATCH (user)-[event:CLICKED|CARTED|ORDERED|RETURNED|RATED]->(item)
      WITH event, item, event.at.epochMillis AS at LIMIT $most
      WHERE packed IS NULL OR at > packed[1]
      UNWIND [at, coalesce(event.place, 0), coalesce(event.key, 0), $kinds[coalesce(event.verdict, type(event))], item._row] AS part
      RETURN part
    }
  END AS events
  RETURN [id, user._history, CASE WHEN size(events) = 5 * later THEN events END,
    user.id, changed, user.experiment, user.survey_rows, user.surveyed, user.survey]
}
