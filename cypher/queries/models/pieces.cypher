// A model's bytes, in pieces, in order. $version.
MATCH (model:Model {version: $version})-[:HAS_PIECE]->(piece:ModelPiece)
WITH model, piece
ORDER BY piece.index
RETURN model.digest AS digest, piece.data AS data
