import Certify.Minors
import Certify.Regions
/-!
# Reading a function on other items

A minor without `"in"`, a small part as a function of its table, and a renaming all have the form
`f (preimage ρ S n)`: item `i` of `f` is present when `S` holds `ρ i`, and no item is read twice.
-/
namespace Certify
variable {m n : Nat} {f g h : Nat → Rat} {φ ρ : Nat → Nat}

/-- A map of sets that drops each item, or sends it to an item of its own. -/
structure Reads (m n : Nat) (φ : Nat → Nat) : Prop extends Keeps m n φ where
  empty : φ 0 = 0
  single : ∀ i < m, φ (2 ^ i) = 0 ∨ ∃ j < n, φ (2 ^ i) = 2 ^ j

/-- An item with `m ≤ ρ i` is always absent. -/
theorem reads_preimage (once : ∀ i < n, ∀ j < n, ρ i = ρ j → i = j) : Reads m n (preimage ρ · n) := by
  refine ⟨keeps_preimage, Nat.eq_of_testBit_eq (by simp [testBit_preimage]), fun i _ => ?_⟩
  simp only [Nat.eq_iff_testBit_eq (n := preimage ..), testBit_preimage, Nat.testBit_two_pow, Nat.zero_testBit]
  by_cases read : ∃ j < n, ρ j = i
  · obtain ⟨j, hj, e⟩ := read
    exact .inr ⟨j, hj, fun k => by have := once j hj k; clear once; grind⟩
  · exact .inl fun k => by clear once; grind

theorem Reads.outside (r : Reads m n φ) {S i j : Nat} (out : S.testBit i = false) (e : φ (2 ^ i) = 2 ^ j) :
    (φ S).testBit j = false := by
  have apart := r.inter S (2 ^ i)
  rw [show S &&& 2 ^ i = 0 by clear apart e r; itemwise, r.empty, e] at apart
  simpa using congrArg (·.testBit j) apart.symm

theorem GrossSubstitutes.read (gs : GrossSubstitutes n f) (r : Reads m n φ) :
    GrossSubstitutes m fun S => f (φ S) := by
  refine ⟨gs.1.comp r.toKeeps, fun S hS a ha b hb c hc ab ac bc sa sb sc => ?_⟩
  have ne : ∀ {i j x y}, i ≠ j → φ (2 ^ i) = 2 ^ x → φ (2 ^ j) = 2 ^ y → x ≠ y := fun {i j _ _} ij ei ej => by
    simpa [ei, Nat.testBit_two_pow] using r.outside (S := 2 ^ i) (i := j) (by simp [ij]) ej
  have inside := r.lt S hS
  rcases r.single a ha with ea | ⟨x, hx, ea⟩ <;> rcases r.single b hb with eb | ⟨y, hy, eb⟩ <;>
    rcases r.single c hc with ec | ⟨z, hz, ec⟩ <;> simp only [r.union, ea, eb, ec, Nat.or_zero]
  case inr.inr.inr =>
    exact gs.2 _ inside x hx y hy z hz (ne ab ea eb) (ne ac ea ec) (ne bc eb ec)
      (r.outside sa ea) (r.outside sb eb) (r.outside sc ec)
  case inr.inr.inl => have := gs.1.pair inside hx hy (ne ab ea eb); clear ne gs r; grind only [= Rat.max_def]
  all_goals clear ne gs r; grind only [= Rat.max_def]

theorem MatroidRank.read (rank : MatroidRank n f) (r : Reads m n φ) : MatroidRank m fun S => f (φ S) := by
  refine matroidRank_of_singles ⟨⟨by simp only [r.empty, rank.1.1.1], rank.1.1.2.comp r.toKeeps⟩,
    rank.1.2.comp r.toKeeps⟩ (fun S hS => (rank.2 _ (r.lt S hS)).1) fun i hi => ?_
  rcases r.single i hi with e | ⟨j, hj, e⟩ <;> rw [e]
  · rw [rank.1.1.1]; decide
  · simpa only [weight_single hj] using (rank.2 _ (single_lt hj)).2

theorem Reads.diff (r : Reads m n φ) (S A : Nat) : φ (diff S A) = diff (φ S) (φ A) := by
  have union := r.union (Certify.diff S A) (S &&& A)
  have inter := r.inter (Certify.diff S A) A
  rw [show Certify.diff S A ||| S &&& A = S by clear union inter r; unfold Certify.diff; itemwise, r.inter] at union
  rw [show Certify.diff S A &&& A = 0 by clear union inter r; unfold Certify.diff; itemwise, r.empty] at inter
  generalize φ (Certify.diff S A) = D at *
  refine Nat.eq_of_testBit_eq fun i => ?_
  have u := congrArg (·.testBit i) union
  have v := congrArg (·.testBit i) inter
  simp only [Certify.diff, Nat.testBit_or, Nat.testBit_and, Nat.testBit_xor, Nat.zero_testBit] at u v ⊢
  clear union inter r; grind

/-- Whichever items are picked after reading could have been picked before. -/
theorem Reads.pick (r : Reads m n φ) (A : Nat) : ∀ S < 2 ^ m, ∃ B, φ (S &&& B) = φ S &&& A := by
  refine set_induction ⟨0, by simp [r.empty]⟩ fun S _ i hi new ⟨B, ih⟩ => ?_
  have taken : (S ||| 2 ^ i) &&& (S &&& B ||| 2 ^ i) = S &&& B ||| 2 ^ i := by clear ih r; itemwise
  have left : (S ||| 2 ^ i) &&& (S &&& B) = S &&& B := by clear ih r taken; itemwise
  rcases r.single i hi with e | ⟨j, _, e⟩
  · exact ⟨S &&& B, by rw [left, ih, r.union, e, Nat.or_zero]⟩
  cases has : A.testBit j
  · exact ⟨S &&& B, by rw [left, ih, r.union, e]; clear ih r taken left e; itemwise⟩
  · exact ⟨S &&& B ||| 2 ^ i, by rw [taken, r.union, ih, r.union, e]; clear ih r taken left e; itemwise⟩

theorem diff_inter (S A : Nat) : diff S (S &&& A) = diff S A := by unfold diff; itemwise

theorem Convolution.read (conv : Convolution n f g h) (r : Reads m n φ) :
    Convolution m (fun S => f (φ S)) (fun S => g (φ S)) fun S => h (φ S) := fun S hS => by
  obtain ⟨below, A, tight⟩ := conv _ (r.lt S hS)
  obtain ⟨B, e⟩ := r.pick A S hS
  refine ⟨fun A => by simpa only [r.inter, r.diff] using below (φ A), B, ?_⟩
  dsimp only
  rw [← diff_inter, r.diff, e, diff_inter, tight]

/-! ## Coverage and additive functions. These also allow merging, where an item is read twice -/

/-- Some points of non-negative weight give `f`. -/
def Coverage (n : Nat) (f : Nat → Rat) : Prop :=
  ∃ points : List (Rat × Nat), (∀ p ∈ points, 0 ≤ p.1) ∧ ∀ S < 2 ^ n, f S = coverage points S

theorem misses_single (S i : Nat) : S &&& 2 ^ i = 0 ↔ S.testBit i = false :=
  ⟨fun e => by simpa using congrArg (·.testBit i) e, fun out => by itemwise⟩

theorem Coverage.merge (cov : Coverage n f) : Coverage m fun S => f (preimage ρ S n) := by
  have image : ∀ T k, ∃ U, ∀ S, preimage ρ S k &&& T = 0 ↔ S &&& U = 0 := fun T k => by
    clear cov
    induction k with
    | zero => exact ⟨0, by simp [preimage]⟩
    | succ k ih =>
      obtain ⟨U, ih⟩ := ih
      refine ⟨if T.testBit k then U ||| 2 ^ ρ k else U, fun S => ?_⟩
      cases a : T.testBit k <;> cases b : S.testBit (ρ k) <;>
        simp [preimage, a, b, Nat.and_or_distrib_right, Nat.and_or_distrib_left, ih, misses_single,
          Nat.and_comm (2 ^ k)]
  obtain ⟨points, pos, same⟩ := cov
  refine ⟨points.map fun p => (p.1, (image p.2 n).choose), List.forall_mem_map.2 pos, fun S hS => ?_⟩
  refine (same _ (keeps_preimage.lt S hS)).trans ?_
  clear pos same
  unfold coverage
  induction points with
  | nil => rfl
  | cons p rest ih => simp only [List.map_cons, combination, ih, ← (image p.2 n).choose_spec S]

theorem weight_merge (w : Nat → Rat) :
    ∀ S < 2 ^ m, weight n w (preimage ρ S n) = weight m (fun i => weight n w (preimage ρ (2 ^ i) n)) S :=
  additive_of_modular (f := fun S => weight n w (preimage ρ S n))
    (by simp [weight, testBit_preimage, sum_zero])
    (weight_submodular.comp keeps_preimage) (weight_supermodular.comp keeps_preimage)

end Certify
