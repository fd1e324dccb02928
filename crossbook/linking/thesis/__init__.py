"""The method of Dietz (2015): glossary vectors, transformations, cosine and the parent baseline."""
